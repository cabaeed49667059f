import random

import pytest

from tests.support import execute, format_output, full_output, make_engine
from toolgist_protocol import ReadOutputParams, SearchOutputParams

NEEDLE = "error: the disk controller fell over"


def filler(line, count=120_000):
    words = random.Random(1)
    return "".join(
        line.format(n=n, word="".join(words.choices("ghijklmnop", k=6))) for n in range(count)
    )


@pytest.mark.parametrize(
    "line",
    [
        "step {n} is done\n",
        "ERROR request {n} failed\n",
        "ERROR the request of user {word} failed\n",
        "x" * 40,
    ],
    ids=["quiet", "all errors", "all distinct errors", "one line"],
)
def test_one_error_in_the_middle_of_a_large_output_is_kept(engine, line):
    half = filler(line)
    result = format_output(engine, f"{half}{NEEDLE}{line[-1]}{half}", exit_code=1)
    assert NEEDLE in result.llm_content
    found = engine.results.search(SearchOutputParams(id=result.id, pattern="controller"))
    expected = (120_001, 17) if "\n" in line else (1, len(half) + 17)
    assert [(match.line, match.column) for match in found.matches] == [expected]


def test_five_million_lines_page_exactly(engine):
    result = execute(engine, "bash", command="seq 5000000")
    assert result.metadata.lines == 5_000_000 and result.ui_content is None
    assert "5000000" in result.llm_content and len(result.omitted) < 100
    for first in (1, 2_500_000, 4_999_998):
        page = engine.results.read(ReadOutputParams(id=result.id, offset=first, limit=3))
        assert page.text.split() == [str(first + step) for step in range(3)]


def test_a_long_line_is_stored_once_and_pages_by_column(engine, state):
    line = "".join(f"{number}é" for number in range(500_000))
    result = format_output(engine, line)
    assert [path.stat().st_size for path in (state / "outputs").iterdir()] == [len(line.encode())]
    assert full_output(engine, result.id) == line
    page = execute(engine, "read_output", id=result.id, column=2_000_001)
    assert page.llm_content.startswith(line[2_000_000:2_002_000])


def test_a_long_progress_bar_resolves_to_its_last_state(engine):
    redraws = "".join(f"\r{number} of 200000" for number in range(200_001))
    assert format_output(engine, redraws + "\ndone\n").llm_content == "200000 of 200000\ndone\n"


def test_past_the_size_limit_both_ends_are_kept_and_the_loss_is_stated(root, state):
    engine = make_engine(root, state, maxOutputBytes=10_000)
    result = execute(engine, "bash", command="seq 100000; exit 3")
    kept = full_output(engine, result.id)
    assert kept.startswith("1\n2\n") and kept.endswith("\n99999\n100000\n") and len(kept) < 10_100
    start, loss, end = kept.partition(kept[kept.index("\n[toolgist") : kept.index("]\n") + 2])
    lost = 588_895 - len(start) - len(end)
    assert f"{lost} bytes" in loss and f"{lost} bytes" in result.llm_content
    assert result.llm_content.startswith("exit code 3\n")
    engine.close()
