import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import execute, full_output, is_running, wait_until
from toolgist.tools.shell.session import MAX_SESSIONS


@pytest.fixture
def run(engine):
    return lambda command, session="s", **more: execute(
        engine, "bash", command=command, session=session, **more
    )


def test_calls_share_a_folder_variables_and_functions(run, root):
    (root / "sub").mkdir()
    run("cd sub; a=1; export b=2; greet() { echo hi; }")
    assert run("echo $PWD $a $b; greet").llm_content == f"{root}/sub 1 2\nhi\n"
    for other in ("", "other"):
        assert run("echo $PWD $a $b", session=other).llm_content == f"{root}\n"


def test_a_virtual_environment_stays_active(run, root):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root / "env"], check=True)
    run(". env/bin/activate")
    assert run("python -c 'import sys; print(sys.prefix)'").llm_content == f"{root}/env\n"


@pytest.mark.parametrize(
    ("command", "code", "text"),
    [
        ("printf 'no newline'", 0, "no newline"),
        ("echo out; echo err >&2; (exit 7)", 7, "out\nerr\n"),
        ("cat; read x", 1, ""),
        ("cat <<E\n'$a' é\nE", 0, "'kept' é\n"),
        ("echo 'open", 2, None),
        ("if true", 2, None),
        ("exec >/dev/null 2>&1 </dev/zero", 0, ""),
        ("continue", 0, ""),
        ("IFS=x; read() { :; }; printf() { :; }", 0, ""),
        ("rm -rf $(dirname $__toolgist_pipe)", 0, ""),
        (": " + "x" * 300_000, 0, ""),
        ("seq 200000 | tail -1", 0, "200000\n"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_call_has_its_own_ending_and_leaves_the_session_whole(
    run, engine, command, code, text
):
    run("a=kept")
    result = run(command)
    assert result.response["exit_code"] == code
    assert text is None or full_output(engine, result.id) == text
    assert run("echo $a").llm_content == "kept\n"


def test_a_large_output_is_whole(run, engine):
    assert full_output(engine, run("seq 300000").id).split() == [str(n + 1) for n in range(300000)]


@pytest.mark.parametrize(
    ("command", "more", "status"),
    [
        ("echo before; exit 3", {}, "failed"),
        ("echo before; set -e; false", {}, "failed"),
        ("exec echo before", {}, "ok"),
        ("echo before; sleep 600", {"timeout_seconds": 1}, "timed_out"),
    ],
)
def test_after_its_shell_ends_the_next_call_works_and_says_what_was_lost(
    run, root, command, more, status
):
    (root / "sub").mkdir()
    run("cd sub; a=1; sleep 600 >/dev/null 2>&1 & echo $! > ../pid")
    ending = run(command, **more)
    assert ending.status == status and ending.llm_content.count("before\n") == 1
    assert "session 's' has ended" in ending.llm_content
    wait_until(lambda: not is_running(int((root / "pid").read_text())))
    after = run('echo "[$a]" $PWD').llm_content
    assert after.startswith(f"[] {root}/sub\n") and "variables, functions" in after
    assert run("echo on").llm_content == "on\n"


def test_what_an_earlier_calls_child_prints_stays_out_of_a_later_result(run, root):
    run("(until [ -e go ]; do sleep .05; done; seq 100000; touch done) &")
    assert run("touch go; until [ -e done ]; do sleep .05; done; echo own").llm_content == "own\n"


def test_a_background_command_gets_a_copy_and_leaves_the_session_free(run, engine, root):
    (root / "sub").mkdir()
    run("cd sub; a='x y'; f() { echo $PWD $a; }")
    started = run("f; sleep 600", wait_for="x y")
    assert started.status == "running" and f"{root}/sub x y\n" in started.llm_content
    execute(engine, "bash_stop", id=started.id)
    assert run("echo $a").llm_content == "x y\n"


def test_calls_at_once_take_turns(run):
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(run, ["n=$((n+1)); echo $n"] * 24)
        assert sorted(int(result.llm_content) for result in results) == list(range(1, 25))


def test_findings_are_looked_for_in_the_sessions_folder(run, root):
    for folder in ("one", "two"):
        (root / folder).mkdir()
        (root / folder / "a.c").touch()
    run("cd two")
    [finding] = run("echo 'a.c:1:1: error: no such thing'; false").metadata.findings
    assert finding.uri == (root / "two" / "a.c").as_uri()


def test_there_is_a_limit_and_an_ended_session_makes_room(run):
    for number in range(MAX_SESSIONS):
        run(":", session=f"s{number}")
    assert f"already {MAX_SESSIONS} sessions" in run(":", session="more").error
    run("exit", session="s3")
    assert run("echo in", session="more").llm_content == "in\n"


def test_sessions_end_with_the_daemon_and_leave_no_descriptor(run, engine):
    before = len(os.listdir("/dev/fd"))
    pid = int(run("echo $$").llm_content)
    engine.close()
    assert not is_running(pid)
    wait_until(lambda: len(os.listdir("/dev/fd")) <= before)
