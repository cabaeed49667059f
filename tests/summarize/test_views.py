"""Views of files are cut, and never changed."""

import re

import pytest

from tests.support import execute, format_output, make_engine
from toolgist.text.notices import MARK

SOURCE = [
    f"def step_{n}(y):" if n % 40 == 1 else f"{' ' * 16}print(y,   {n})  # cannot fail"
    for n in range(1, 2001)
]
GAP = re.compile(r"(?m)^\[…(\d+)-(\d+): lines (.+) of a\.py\]$")


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


def view(engine, lines, command, **params):
    return format_output(engine, text_of(lines), command, **params).llm_content


@pytest.mark.parametrize(
    ("command", "first"),
    [
        ("cat src/a.py", 1),
        ("cd src && sed -n 501,800p a.py", 501),
        ("tail -n +501 a.py | head -300", 501),
        ("bash -lc 'git show HEAD:src/a.py | sed -n 501,800p'", 501),
    ],
)
def test_a_cut_view_is_verbatim_and_says_which_lines_of_the_file_it_lacks(engine, command, first):
    lines = SOURCE[first - 1 :][:300]
    text = view(engine, lines, command)
    start, end, in_file = GAP.search(text).groups()
    assert in_file == f"{first + int(start) - 1}-{first + int(end) - 1}"
    shown = [line for line in text.split("\n")[1:] if not line.startswith("[")]
    assert shown == lines[: int(start) - 1] + lines[int(end) :]
    assert len(text) > 1900 and MARK.fullmatch(GAP.search(text)[0])


def test_a_gap_names_what_is_defined_in_it(engine):
    text = view(engine, SOURCE[500:650], "sed -n 501,650p a.py")
    assert "\n[among them: step_521 521, step_561 561, step_601 601]\n" in text


def test_lines_of_the_file_are_named_only_where_they_are_known(engine):
    two_ranges = view(engine, SOURCE[:100] + SOURCE[900:1000], "sed -n '1,100p;901,1000p' a.py")
    assert re.fullmatch(r"\d+-100, 901-9\d\d", GAP.search(two_ranges)[3])
    assert " from the end of a.py]" in view(engine, SOURCE[-200:], "tail -200 a.py")
    numbered = [f"{n:6}\t{SOURCE[n - 1]}" for n in range(701, 900)]
    start, _, in_file = GAP.search(view(engine, numbered, "nl a.py | sed -n /x/,/y/p")).groups()
    assert in_file.startswith(f"{700 + int(start)}-")
    for command in ("cat a.py b.py", "sed -n /x/,/y/p a.py", "head -50 a.py", "cat -s a.py"):
        assert ": lines " not in view(engine, SOURCE[:200], command)


@pytest.mark.parametrize("lines", [SOURCE[:48], ["word " * 420], ["x" * 700] * 3])
def test_a_view_a_little_over_budget_loses_a_little(engine, lines):
    assert 2000 < len(text_of(lines)) < 2300
    assert len(view(engine, lines, "cat a.py")) > 1900


def test_one_long_line_fills_the_room(engine):
    assert len(view(engine, ["var a = f(b);" * 9000], "cat a.js")) > 1900


def test_a_long_comment_goes_before_any_code(engine):
    code = [f"    total += {n}" for n in range(60)]
    comment = ['    """Adds up.', *["    More about the way in which it adds up."] * 60, '    """']
    text = view(engine, ["def f():", *comment, *code], "cat a.py")
    assert text_of(code) in text and '"""Adds up.' in text


def test_intent_brings_a_place_in_the_middle(engine):
    lines = [*SOURCE[:500], "    refund = 3", *SOURCE[500:900]]
    assert text_of(lines[499:502]) in view(engine, lines, "cat a.py", intent="the refund")


@pytest.mark.parametrize("joint", ["\n", ""])
def test_a_junit_report_gives_up_its_failure(engine, joint):
    cases = [f'<testcase classname="t" name="test_{n}" time="0.1"/>' for n in range(300)]
    cases[150] = '<testcase name="test_tax"><failure message="7 != 8">t.py:9</failure></testcase>'
    report = joint.join(['<testsuite errors="0" failures="1">', *cases, "</testsuite>"])
    text = view(engine, [report], "cat report.xml")
    assert '"test_tax"' in text and "7 != 8" in text


def test_a_log_gives_up_its_failure(engine):
    lines = [f"step   {n} is under way" for n in range(600)]
    lines[300] = "error:    the disk is full"
    assert f"\n{lines[300]}\n" in view(engine, lines, "cat build.log")


@pytest.mark.parametrize(
    ("command", "limits", "is_whole"),
    [("cat a.py", {}, True), ("cat a.py", {"bash": 8000}, False), ("./print-it", {}, False)],
)
def test_under_roomy_a_view_has_the_budget_of_file_read(root, tmp_path, command, limits, is_whole):
    engine = make_engine(root, tmp_path / "roomy", profile="roomy", limits=limits)
    try:
        assert (view(engine, SOURCE[:400], command) == text_of(SOURCE[:400])) == is_whole
    finally:
        engine.close()


def test_rows_that_end_in_a_carriage_return_are_shown_or_noticed(engine):
    rows = "id,name\r1,ann\r2,bob\r3,cy\r"
    assert "id,name␍1,ann␍2,bob␍3,cy" in format_output(engine, rows, "cat a.csv").llm_content
    assert "end in CR" in format_output(engine, "1\r2\r3\r", "cat a.csv").llm_content
    assert "end in CR" not in format_output(engine, "1%\r2%\r3%\r", "./fetch").llm_content


def test_a_large_file_of_such_rows_is_read_back_from_its_start(engine):
    rows = "".join(f"{n},ann,paid\r" for n in range(60_000))
    stored = format_output(engine, rows, "cat a.csv").id
    assert execute(engine, "read_output", id=stored).llm_content.startswith("0,ann,paid␍1,ann")


@pytest.mark.parametrize("budget", range(1500, 1530, 10))
def test_no_file_of_a_loop_is_shown_without_its_title(engine, budget):
    lines = [line for n in range(90) for line in (f"== src/shop/{n}.py", f"x = {n}")]
    text = view(engine, lines, 'for f in *.py; do echo "== $f"; cat $f; done', max_chars=budget)
    assert "[…" in text and all(f"/{n}.py" in text for n in re.findall(r"x = (\d+)", text))
