import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolgist.panel import document as layout
from toolgist.panel.document import WHOLE_BYTES, Selection, lay_out, selection_of, selection_uri
from toolgist.store.output import Output
from toolgist.store.reader import Reader
from toolgist.text.render import Renderer
from toolgist.text.terminal import clean

SMALL_LIMITS = {
    "WHOLE_BYTES": 2000,
    "_EDGE_BYTES": 200,
    "_EVIDENCE_BYTES": 300,
    "_EVIDENCE_EDGE_BYTES": 90,
    "_CONTEXT_BYTES": 20,
    "_LINK_BYTES": 1500,
    "_MAX_LINKS_PER_GAP": 2,
    "_REACH_BYTES": 100,
}
PIECES = ["a", "word ", "é", "語", "😀", "\x1b[31mx", "y\n", "z\r\n", "a whole line\n"]


def reader_of(text):
    return Reader(Output.of_bytes(text.encode()), Renderer())


def opened_fully(reader, selection=None, evidence=()):
    """The document, with each gap replaced by what its link opens."""
    document = lay_out(reader, selection, evidence)
    rows = [row + "\n" for row in document.text.split("\n")]
    rows[-1] = rows[-1][:-1]
    for gap in document.gaps:
        assert rows[gap.row] == gap.text + "\n"
        linked = selection_of(selection_uri("toolgist://result/a/b.log", gap.selection))
        cuts_a_line = linked.unit == "bytes" and reader.output.read(linked.first - 2, 1) != b"\n"
        if cuts_a_line and all(other.row != gap.row - 1 for other in document.gaps):
            rows[gap.row - 1] = rows[gap.row - 1][:-1]
        rows[gap.row] = opened_fully(reader, linked, evidence)
    return "".join(rows)


@given(
    st.lists(st.tuples(st.sampled_from(PIECES), st.integers(1, 900)), max_size=8),
    st.lists(st.integers(1, 1500), max_size=4),
)
def test_following_every_link_gives_the_whole_output(pieces, lines):
    text = "".join(piece * count for piece, count in pieces)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in SMALL_LIMITS.items():
            patch.setattr(layout, name, value)
        assert opened_fully(reader_of(text), None, [(line, line) for line in lines]) == clean(text)


def test_an_output_at_the_limit_is_whole():
    text = "123456789\n" * (WHOLE_BYTES // 10)
    assert lay_out(reader_of(text), None, []).text == text


def test_evidence_beside_a_very_long_line_is_shown_at_its_own_row():
    reader = reader_of("x" * 6_000_000 + "\nerror: link step failed\n" + "語" * 3_000_000)
    document = lay_out(reader, None, [(1, 1), (2, 2)])
    assert document.rows()[document.row_of(2)] == "error: link step failed"
    assert len(document.text) < 1_000_000
    assert {gap.selection.unit for gap in document.gaps} == {"bytes"}


@pytest.mark.parametrize(
    ("selection", "text"),
    [
        (Selection("lines", 2, 2), "b\n"),
        (Selection("lines", 0, 10**17), "a\nb\nc"),
        (Selection("lines", 3, 1), ""),
        (Selection("lines", 9, 12), ""),
        (Selection("bytes", 3, 99), "b\nc"),
        (Selection("bytes", 50, 99), ""),
    ],
)
def test_a_selection_is_kept_within_the_output(selection, text):
    assert lay_out(reader_of("a\nb\nc"), selection, []).text == text
