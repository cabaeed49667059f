"""What holds of a command's summary, whichever tool printed its output."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cases import load_cases
from tests.summarize.runs import FILLER, buried, subject_of
from tests.support import execute, format_output
from toolgist.summarize.choose import built_in
from toolgist.text.lines import split_lines

REPOSITORY = Path(__file__).parents[2]
PYTEST = f"{shlex.quote(sys.executable)} -m pytest -p no:cacheprovider -p no:xdist"
PASSING = "import pytest\n@pytest.mark.parametrize('n', range(200))\ndef test_ok(n): pass\n"


@pytest.fixture
def run_pytest(engine, root, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(flags="", **files):
        for name, source in files.items():
            (root / f"{name}.py").write_text(source)
        return execute(engine, "bash", command=f"{PYTEST} {flags}")

    return run


def test_a_long_line_is_shortened_rather_than_the_error_below_it(engine):
    result = format_output(engine, "x" * 30_000 + "\nerror: link step failed\n", exit_code=1)
    assert result.llm_content.startswith("exit code 1\n")
    assert "\nerror: link step failed\n" in result.llm_content
    assert result.inline.split("\n")[1] == "error: link step failed"


def test_a_missing_module_is_one_collection_error(run_pytest):
    result = run_pytest(test_a=PASSING, test_b="import no_such_package\n")
    assert result.response["exit_code"] == 2 and result.message.content == "1 error"
    [finding] = result.metadata.findings
    assert (finding.path, finding.line) == ("test_b.py", 1)
    assert "no_such_package" in finding.message and "no_such_package" in result.inline


def test_an_interrupted_run_does_not_read_as_a_success(run_pytest):
    result = run_pytest("-v", test_a=PASSING, test_b="def test_b(): raise KeyboardInterrupt\n")
    assert result.message.content.startswith("The command failed")
    assert "200 passed" in result.llm_content and "KeyboardInterrupt" in result.llm_content


def test_counts_of_passes_are_not_the_headline_of_a_failure(engine):
    for output in ("Tests 9 passed\n", FILLER + "Tests 9 passed\n"):
        result = format_output(engine, output, exit_code=1)
        assert "passed" not in result.message.content and "Tests 9 passed" in result.llm_content


def test_a_very_quiet_run_is_counted_by_its_dots(run_pytest):
    assert run_pytest("-qq", test_a=PASSING).inline == "← bash: 200 passed"


def test_a_passing_run_is_one_line_and_the_notice(run_pytest):
    result = run_pytest("-v", test_a=PASSING)
    assert re.fullmatch(r"200 passed in [\d.]+s\n\[toolgist: .*\]", result.llm_content)
    assert result.metadata.data == {"passed": 200, "failed": 0}


@pytest.mark.parametrize("statement", ["assert 1 + 1 == 3", "assert len('a' * {n}) == 99"])
def test_ten_like_failures_do_not_hide_an_eleventh(run_pytest, statement):
    alike = "".join(f"def test_{n}():\n    {statement.format(n=n)}\n" for n in range(10))
    result = run_pytest(test_a=alike + "def test_key():\n    {}['price']\n")
    assert result.message.content == "11 failed"
    assert re.search(r"\[6 more tests; similar: \S*test_4", result.llm_content)
    assert "KeyError: 'price'" in result.llm_content


def test_a_second_run_says_what_changed_and_leads_with_what_is_new(run_pytest):
    def suite(*failing):
        return "".join(
            f"def test_{name}():\n    print('chatter\\n' * 200)\n    assert {name not in failing}, "
            f"'{name} broke'\n"
            for name in "abcdef"
        )

    run_pytest(test_a=suite(*"abcde"))
    result = run_pytest(test_a=suite(*"cdef"))
    assert result.message.content == (
        "4 failed, 2 passed; since the last run: 2 fixed, 1 new, 3 still failing"
    )
    assert result.llm_content.index("f broke") < result.llm_content.index("c broke")
    assert run_pytest(test_a=suite()).message.content.endswith("since the last run: 4 fixed")


def test_tests_that_were_never_reached_are_not_called_fixed(run_pytest):
    run_pytest(test_a="def test_a(): assert False\n")
    headline = run_pytest(test_b="import no_such_package\n").message.content
    assert headline.endswith("1 not seen, 1 new")


def test_errors_that_a_passing_run_printed_too_sink(engine):
    names = ["cache", "proxy", "mirror", "fonts", "locale", "clock", "swap"]
    usual = "".join(f"error: no {name} is set up, so the {name} step is off\n" for name in names)
    failing = "the license server refused the key\n" + usual
    assert "license" not in buried(engine, failing, max_chars=400)
    buried(engine, usual, exit_code=0)
    assert "the license server refused the key" in buried(engine, failing, max_chars=400)


def test_intent_raises_the_lines_that_match_it(engine):
    output = "Checking for openssl 3.2.1\n" + FILLER + "error: it broke\n"
    assert "openssl" not in buried(engine, output)
    text = buried(engine, output, intent="which version of OpenSSL is used")
    assert "Checking for openssl 3.2.1" in text and "error: it broke" in text


def test_an_intent_that_most_lines_match_raises_none(engine):
    steps = "".join(f"compiling module {number} of the project\n" for number in range(900))
    text = buried(engine, f"{steps}error: it broke\n{steps}", intent="Build the project")
    assert ("error: it broke" in text, "module 1 " in text) == (True, False)


@pytest.mark.parametrize("exit_code", [0, 1])
@pytest.mark.parametrize(
    "before", ["", "a.c:1:1: error: no\n", "== 1 failed in 0.1s ==\n", ".. [100%]\n"]
)
def test_the_last_line_is_kept(engine, before, exit_code):
    output = FILLER + before + "wrote the report to out/index.html\n"
    assert "out/index.html" in format_output(engine, output, exit_code=exit_code).llm_content


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("cat notes.txt", "general"),
        ("cd docs && sed -n 1,900p notes.txt | head -n 500", "general"),
        ("pytest 2>&1 | tail -n 500", "pytest"),
        ("pytest > out.txt; cat out.txt", "pytest"),
    ],
)
def test_a_file_that_quotes_a_test_run_is_not_one(command, name):
    output = "=== test session starts ===\n=== 2 failed, 1 passed in 0.10s ===\n"
    assert built_in(subject_of(output, 0, command=command)).name == name


def test_source_code_is_shown_from_its_start_whatever_words_it_holds(engine):
    source = "".join(f"class E{n}(Exception):\n    why = 'cannot {n}'\n\n" for n in range(300))
    result = format_output(engine, source, "cat errors.py", exit_code=0)
    assert result.llm_content.startswith("900 lines\n" + source[:600])
    assert result.metadata.findings == []


def test_an_error_that_a_successful_command_printed_is_shown(engine):
    text = buried(engine, "ERROR: could not upload the symbols\n", exit_code=0)
    assert text.startswith("801 lines, among them: ERROR: could not upload the symbols\n")


def test_what_a_program_printed_after_its_build_is_not_hidden_by_a_warning(engine):
    printed = "".join(f"the {name} is ready\n" for name in ("cache", "index", "queue", "port") * 3)
    output = "a.c:1:1: warning: unused [-Wunused]\n    1 | int a;\n\n\n\n" + printed
    assert "1 warning" not in format_output(engine, output).inline
    assert "the port is ready" in format_output(engine, FILLER + output).llm_content


def test_a_stopped_command_shows_what_it_was_doing(engine):
    output = "error: a mirror is down\n" + FILLER
    result = format_output(engine, output, status="timed_out")
    assert "Compiling module number 399 of many" in result.llm_content


@pytest.fixture(scope="module")
def endings():
    return [split_lines(case.output[-6000:]) for case in load_cases()]


@given(data=st.data(), exit_code=st.sampled_from([0, 1, 124]))
def test_scraps_of_real_outputs_give_rows_and_findings_within_them(endings, data, exit_code):
    lines = data.draw(st.sampled_from(endings))
    kept = sorted(data.draw(st.sets(st.sampled_from(range(len(lines))), min_size=1)))
    subject = subject_of("x\n" + "".join(f"{lines[i][:1000]}\n" for i in kept), exit_code)
    summary = built_in(subject)
    places = [row.line for piece in summary.evidence for row in piece.rows]
    places += [finding.output_line for finding in summary.findings]
    assert summary.headline and set(places) <= {None, *subject.output.numbers}


def test_the_manual_quotes_lines_of_a_real_summary(engine):
    [case] = [case for case in load_cases() if case.name.startswith("pytest-short-tb")]
    result = case.result(engine)
    manual = (REPOSITORY / "docs" / "summaries.md").read_text()
    quoted = manual.partition("```text\n")[2].partition("```")[0].splitlines()
    lines = {line for line in quoted if not line.startswith(("[…", "[toolgist"))}
    assert lines and lines <= set(result.llm_content.splitlines())


def test_one_long_line_is_known_by_its_start(engine):
    inline = format_output(engine, "token " * 9000).inline
    assert inline.startswith("← bash: 1 line: token token")


def test_our_own_note_of_a_loss_is_not_taken_for_the_cause():
    output = FILLER + "[toolgist: 9000 bytes here were not kept]\n" + FILLER
    summary = built_in(subject_of(output))
    assert "toolgist" not in "".join([summary.headline, *summary.telling])


def test_long_values_are_shortened_round_where_they_differ(engine):
    fields = ", ".join(f"field{number}: {number}" for number in range(60))
    changed = fields.replace("field30: 30", "field30: -1")
    text = buried(
        engine, f"AssertionError: not equal\n  Expected: {fields}\n  Received: {changed}\n"
    )
    assert "field30: 30" in text and "field30: -1" in text


@pytest.mark.parametrize("lines", [200, 90_000])
@pytest.mark.parametrize("complaint", ["✗ total is invalid", "✗ totals", "the checksum is wrong"])
def test_a_complaint_is_found_at_every_size(engine, lines, complaint):
    quiet = "step 12 is done\n" * (lines // 2)
    assert (
        complaint in format_output(engine, f"{quiet}{complaint}\n{quiet}", exit_code=1).llm_content
    )


def test_a_diff_that_found_changes_is_not_read_as_a_failed_run(engine):
    output = "".join(f"{n}c{n}\n< raise  KeyError: {n}\n---\n> pass\n" for n in range(1, 300))
    result = format_output(engine, output, "diff a.py b.py", exit_code=1)
    assert result.message.content == "1196 lines" and "< raise  KeyError: 1\n" in result.llm_content
