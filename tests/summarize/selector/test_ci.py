import pytest

from tests.summarize.runs import FILLER, name_of
from tests.support import format_output

DECOY = "error: the cache is cold\n"
CAUSE = "error: the changelog lacks an entry\n"


def step(script, body, error=None):
    header = f"##[group]Run {script[0]}\n" + "".join(f"{line}\n" for line in script)
    return f"{header}shell: bash\n##[endgroup]\n{body}" + (f"##[error]{error}\n" if error else "")


def actions(*steps):
    log = "".join(steps) + "Post job cleanup.\n" + DECOY + FILLER
    return "".join(f"2030-01-02T03:04:05.1234567Z {line}\n" for line in log.split("\n")[:-1])


EXITED = "Process completed with exit code 1."
JOBS = {
    "Run ./check": actions(
        step(["./setup"], DECOY + FILLER),
        step(["set -eu", "./check", "echo 'error: never printed'"], FILLER + CAUSE, EXITED),
        step(["./upload"], DECOY),
    ),
    "./check": f"$ ./setup\n{DECOY}{FILLER}$ ./check\n{FILLER}{CAUSE}"
    "Running after_script\n$ ./tidy\n"
    f"{DECOY}ERROR: Job failed: exit code 1\n",
    "Check": f"[Pipeline] {{ (Setup)\n{DECOY}{FILLER}[Pipeline] {{ (Check)\n{FILLER}{CAUSE}"
    '[Pipeline] { (Ship)\nStage "Ship" skipped due to earlier failure(s)\n'
    f"{DECOY}ERROR: script returned exit code 1\nFinished: FAILURE\n",
}


@pytest.mark.parametrize("exit_code", [0, 1], ids=["fetched", "run"])
@pytest.mark.parametrize(("title", "log"), JOBS.items(), ids=["Actions", "GitLab", "Jenkins"])
def test_only_the_step_that_failed_is_read(engine, title, log, exit_code):
    result = format_output(engine, log, exit_code=exit_code)
    assert result.message.content == f"Failed step: {title}"
    assert f"\n{CAUSE}" in result.llm_content
    assert DECOY not in result.llm_content and "2030" not in result.llm_content


def test_a_step_that_only_fails_the_job_points_to_the_errors_before_it(engine):
    log = actions(step(["./test"], FILLER + "KeyError: 'sku'\n"), step(["exit 1"], "", EXITED))
    text = format_output(engine, log, exit_code=1).llm_content
    assert text.index("In another step: Run ./test") < text.index("KeyError: 'sku'")


def test_a_cancelled_job_shows_what_was_running(engine):
    log = actions(step(["./build"], FILLER, "The operation was canceled."))
    text = format_output(engine, log, exit_code=1).llm_content
    assert "number 399 of many\n##[error]The operation was canceled." in text


@pytest.mark.parametrize("lines", [9000, 90_000], ids=["thinned", "sampled"])
def test_the_failed_step_is_known_amid_a_flood(engine, lines):
    flood = "".join(f"{name_of(n)}.c:1:1: warning: '{name_of(n)}' is old\n" for n in range(lines))
    report = "FAIL adds tax\n" + "".join(f"  | row {n} |\n" for n in range(20)) + "  want: 12\n"
    log = actions(
        step(["./setup"], FILLER), step(["./check"], flood + report + flood[:40_000] + "\n", EXITED)
    )
    text = format_output(engine, log, exit_code=1).llm_content
    assert "Failed step: Run ./check" in text and "FAIL adds tax" in text and "want: 12" in text


def test_a_script_that_a_problem_matcher_marked_has_not_failed(engine):
    marked = step(["./vet"], "", "old.go:3:2: unreachable code")
    log = actions(marked, step(["./check"], FILLER + CAUSE, EXITED))
    assert format_output(engine, log, exit_code=1).message.content == "Failed step: Run ./check"


def test_rows_unlike_their_neighbours_are_shown_before_the_like_ones(engine):
    rows = [f"{name_of(n)}.js  {n} B  {'over' if n == 20 else 'within'}\n" for n in range(140)]
    log = actions(step(["./sizes"], "".join(rows), EXITED))
    assert rows[20] in format_output(engine, log, exit_code=1).llm_content


def test_a_group_that_a_script_opens_is_no_step(engine):
    groups = f"##[group]Run lints\n{CAUSE}##[endgroup]\n##[group]Run tests\n{FILLER}##[endgroup]\n"
    text = format_output(engine, actions(step(["./check"], groups, EXITED))).llm_content
    assert text.startswith("Failed step: Run ./check\n") and CAUSE in text


def test_a_command_too_long_for_the_headline_is_quoted(engine):
    command = "./check" + "".join(f" --with-{name_of(n)}" for n in range(15))
    log = actions(step([command], FILLER + CAUSE, EXITED))
    assert f"\n{command}\n" in format_output(engine, log, exit_code=1).llm_content
