import pytest

from toolgist.panel.colours import PLAIN, Style, coloured_rows, restyle
from toolgist.panel.document import lay_out
from toolgist.store.output import Output
from toolgist.store.reader import Reader
from toolgist.text.render import Renderer

RED, GREEN, YELLOW, BLUE, GREY = 1, 2, 3, 4, 8


@pytest.mark.parametrize(
    ("parameters", "style"),
    [
        ("1;31", Style(RED, None, 1)),
        ("01;031;", PLAIN),
        ("31;39", PLAIN),
        ("1;2;4;22", Style(attributes=8)),
        ("4;4:0", PLAIN),
        ("30;102", Style(0, GREEN + 8)),
        ("38;5;9;1", Style(RED + 8, None, 1)),
        ("38;5;34", Style(GREEN)),
        ("38;5;244", Style(GREY)),
        ("38;2;255;200;200;3", Style(RED, None, 4)),
        ("38:2::20:20:250", Style(BLUE)),
        ("48:2:250:250:0", Style(None, YELLOW)),
        ("58;5;1", PLAIN),
        ("38", PLAIN),
        ("38;5;99999999999999", Style(7)),
    ],
)
def test_renditions(parameters, style):
    assert restyle(PLAIN, parameters) == style


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("a \x1b[31mb\x1b[0m c\r\n", [(0, "b", RED)]),
        ("\x1b[31ma\nb\x1b[m\nc", [(0, "a", RED), (1, "b", RED)]),
        ("\x1b[31m1%\r\x1b[K\x1b[32m100%\x1b[0m\r\n", [(0, "100%", GREEN)]),
        ("\x1b[31mold\x1b[1Gnew", [(0, "new", RED)]),
        ("\x1b]8;;file:///a\x07\x1b[34ma\x1b]8;;\x07\0", [(0, "a␀", BLUE)]),
        ("\ufeffa\x1b[31mb", [(0, "b", RED)]),
        ("ab\x08\x1b[31mc\nd", [(1, "d", RED)]),
        ("a\n\x1b[31m", []),
    ],
)
def test_colours_fall_on_the_text_that_is_shown(output, expected):
    document = lay_out(Reader(Output.of_bytes(output.encode()), Renderer()), None, [])
    assert [
        (row, text, style.foreground)
        for row, runs in coloured_rows(document, redraws=True)
        for text, style in runs
        if style != PLAIN
    ] == expected
