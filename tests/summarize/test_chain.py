"""In a chain of commands, each part has its own treatment and its share."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.summarize.runs import FILLER, subject_of
from tests.support import format_output
from toolgist.present.frame import Frame
from toolgist.present.packer import pack_summary
from toolgist.summarize.chain import split_output
from toolgist.summarize.choose import built_in
from toolgist.text.purpose import steps_of

LOG = "".join(f"{n:07x} Change number {n} of the pricing rules\n" for n in range(80))
STATUS = "On branch main\nnothing to commit, working tree clean\n"
MATCHES = "".join(f"src/m{n % 5}.py:{n}:    use({n})\n" for n in range(1, 200))
DIFF = "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n one\n-two\n+three\n"
FAILURE = "=== test session starts ===\nFAILED t.py::test_tax - 7 != 8\n=== 1 failed in 0.1s ===\n"


def source(count, name="a"):
    return "".join(f"    {name} =  {n}\n" for n in range(count))


@pytest.mark.parametrize(
    ("command", "outputs"),
    [
        ("git log --oneline; git status; ls", [LOG, STATUS, "a.py\nsrc\n"]),
        ("git log --oneline; echo; git status; echo; ls", [LOG, f"\n{STATUS}", "\na.py\nsrc\n"]),
        ("git diff --stat; git diff x", [" x | 2 +-\n y | 1 +\n 2 files changed\n", DIFF]),
        ("git log --oneline && git diff", [LOG, DIFF]),
        ("grep -rn use . && sed -n 5,9p a.py", [MATCHES, source(5)]),
        ("cat a.py; rg -n use; cat b.py", [source(9), MATCHES, source(4)]),
        ("grep -n a x.py; grep -n b y.py", ["4:a\n9:a\n", "2:b\n"]),
        ("sed -n 1,9p a.py; sed -n 1,4p b.py", [source(9), source(4)]),
        ("sed -n 1,90p a.py; sed -n 1,40p b.py", [source(9) + source(4)]),
        ("nl a | sed -n 8,99p; nl b | sed -n 1,9p", ["  8\tx\n  9\ty\n", "  1\tz\n"]),
        ("git branch --show-current; wc -l <a; git ls-files", ["main\n1\n", "LICENSE\nsrc/a\n"]),
        ("git branch --show-current; git ls-files", ["fix/tax\n", "a.py\nsrc/a\n"]),
        ("git fetch -q; git ls-files", ["a.py\nsrc/a\n"]),
        ("pwd; ls; node -v", ["/home/me\n", "a.py\nsrc\n", "v20.1.0\n"]),
        ("git diff; cat a.py", [DIFF, source(3)]),
        ("grep -n none a.py; cat a.py", [source(3)]),
        ("make; echo \"exit: $?\"; printf '\\n-- %s\\n' a", [FILLER, "exit: 0\n", "\n-- a\n"]),
        ("for f in *; do echo = $f; cat $f; done", ["= a\n", source(2), "= b\n", source(3)]),
        ("head a b", ["==> a <==\n", source(2) + "\n", "==> b <==\n", source(3)]),
        ("npm pack; tar tzf x.tgz", ["npm notice 1.1kB build/a.js\n", "package/a\npackage/b\n"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_where_each_command_printed(command, outputs):
    lines = "".join(outputs).splitlines()
    spans = split_output(steps_of(command), lines)
    assert ["".join(f"{line}\n" for line in lines[s.start : s.stop]) for s in spans] == outputs


def test_short_parts_come_whole_after_a_long_one(engine):
    rest = f"---\n{STATUS}---\nREADME.md\nsrc\n"
    command = "git log --oneline -80; echo ---; git status; echo ---; ls"
    text = format_output(engine, LOG + rest, command).llm_content
    assert text.startswith("80 commits\n") and rest in text and len(text) > 1800


def test_long_parts_share_the_room_and_views_keep_their_line_numbers(engine):
    command = "sed -n 101,400p a.py && rg -n use src && sed -n 11,310p b.py"
    text = format_output(engine, source(300) + MATCHES + source(300, "b"), command).llm_content
    assert "\nFound 199 matches in 5 files\n" in text
    assert min(text.count("    a =  "), text.count("    b =  ")) > 25
    for name, offset in (("a", 100), ("b", 10 - 499)):
        output_line, file_line = re.search(rf"…(\d+)-\d+: lines (\d+)-\d+ of {name}", text).groups()
        assert int(file_line) == int(output_line) + offset


def test_a_range_that_may_have_run_past_the_end_leaves_file_and_lines_unsaid(engine):
    output = source(31) + source(200, "b")
    text = format_output(engine, output, "sed -n 100,250p a.py; sed -n 1,200p b.py").llm_content
    assert "[…" in text and ": lines " not in text


def test_a_title_that_a_file_also_holds_leaves_line_numbers_unsaid(engine):
    output = "---\n" + source(300) + "---\n" + source(300)
    assert (
        "of b.py" not in format_output(engine, output, "cat a.py; echo ---; cat b.py").llm_content
    )


def test_the_run_that_failed_speaks_for_the_chain(engine):
    result = format_output(engine, MATCHES + FAILURE, "rg -n use; pytest", exit_code=1)
    assert result.llm_content.startswith("exit code 1\n1 failed\nFound 199 matches")
    assert "7 != 8" in result.llm_content
    assert [finding.output_line for finding in result.metadata.findings] == [201]


def test_a_search_is_not_called_a_failure_because_a_later_command_was(engine):
    result = format_output(engine, MATCHES, "rg -n use; grep -q none a.py", exit_code=1)
    assert result.llm_content.startswith("exit code 1\nFound 199 matches")


PARTS = [
    *[("rg -n use", MATCHES), ("git log", LOG), ("git status", STATUS), ("git diff", DIFF)],
    *[("echo --", "--\n"), ("echo", "\n"), ("cat a.py", source(200)), ("sed -n 2,4p a", source(3))],
    *[("pytest", FAILURE), ("ls", "a\nb\n"), ("ls none", ""), ("./long", "x" * 3000 + "\n")],
]


@given(st.lists(st.sampled_from(PARTS), min_size=2, max_size=40), st.integers(200, 3000))
def test_any_chain_keeps_its_budget_and_every_line_is_in_one_part(parts, budget):
    commands, outputs = zip(*parts, strict=True)
    subject = subject_of("x\n" + "".join(outputs), 0, command="; ".join(commands))
    summary = built_in(subject)
    covered = [line for part in summary.parts for line in part.output.lines]
    assert covered in ([], subject.output.lines)
    frame = Frame(tool="bash", result_id="k3x9qa7m", budget=budget)
    packed = pack_summary(frame, subject.output, summary, lambda: subject.output.text, str)
    assert len(packed.text) <= budget
