import contextlib
import os
import random
import select
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import Daemon, execute, full_output, is_running, make_engine, wait_until
from toolgist.system import members, posix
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
        ("break", 0, ""),
        ("IFS=,; true | false | true", 0, ""),
        ("unset PWD; set -u", 0, ""),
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


STATES = [
    "unset DATABASE_URL",
    "export -n DATABASE_URL",
    "DATABASE_URL=sqlite://",
    "unset -f inherited",
    "unset HOME OLDPWD PS4",
    "n=5 BASHFUL=yes name=$'two\\nlines \\'q\\' \"d\" $x \\xff é'",
    "list=(a 'b c' [7]=); declare -i count=3; declare -x later",
    "declare -A map=([a b]=1) empty 2>/dev/null || :",
    "declare -n alias_of=n 2>/dev/null || :",
    "readonly fixed=1",
    "IFS=:,",
    "big=$(head -c 200000 /dev/zero | tr '\\0' x)",
    "umask 077",
    "ulimit -S -n 200; ulimit -c 0",
    "set -o pipefail -o noclobber",
    "set -eu",
    "set -a",
    "set -f",
    "set -- one 'two words' ''",
    "shopt -s nullglob dotglob nocasematch",
    "shopt -s extglob\nkind() { case $1 in @(a|b)) echo ab;; esac; }\nshopt -u extglob",
    "shopt -s expand_aliases; alias hi='echo \"it'\\''s\"'",
    "here() { cat <<E\n  $1\nE\n}; export -f here",
    'cd() { builtin cd "$@"; }; printf() { builtin printf "$@"; }',
    "trap 'echo hup' HUP; trap '' USR1; trap 'echo failed' ERR",
    'cd "$TOP/link"',
    'pushd "$TOP/a b"; pushd "$TOP"',
    "hash -p /bin/echo shout",
    "enable -n times",
]
PROBE = r"""{
pwd; pwd -P; dirs -l; umask; ulimit -n; ulimit -Hc; printf '[%s]' "$#" ${1+"$@"}
set +o; shopt; alias; trap; enable -n; type -t shout || :
declare -F | grep -v __toolgist || :; declare -f kind here inherited || :
declare -p | grep -vE '^(declare [^ ]+ )?(_|BASH_|BASHPID|EPOCH|LINENO|PPID|S?RANDOM|SECON|PIPES)'
env | grep -av ^_= | sort
} >|"$TOP/%s" 2>&1; echo probed"""


@pytest.mark.parametrize("seed", range(12))
def test_a_copy_is_the_session(root, state, monkeypatch, seed):
    monkeypatch.setenv("TOP", str(root))
    monkeypatch.setenv("DATABASE_URL", "postgres://production")
    monkeypatch.setenv("odd.name", "kept")
    monkeypatch.setenv("BASH_FUNC_inherited%%", "() { :; }")
    (root / "a b").mkdir()
    (root / "link").symlink_to("a b")
    steps = random.Random(seed).sample(STATES, 12)
    if "set -a" in steps:  # No program could start with so large a variable.
        steps = [step for step in steps if not step.startswith("big=")]
    with contextlib.closing(make_engine(root, state)) as engine:
        for step in steps:
            assert execute(engine, "bash", command=step, session="s").status == "ok", step
        for name, way in {"copy": {"wait_for": "never"}, "session": {}}.items():
            command = PROBE.replace("/%s", f"/{name}")
            result = execute(engine, "bash", command=command, session="s", **way)
            assert result.status == "ok" and result.llm_content.startswith("probed\n")
    assert (root / "copy").read_bytes().split(b"\n") == (root / "session").read_bytes().split(b"\n")


def test_a_copy_on_a_terminal_has_the_state_but_may_open_an_editor(run):
    run("unset HOME; umask 027; export VISUAL=mine")
    result = run(
        "echo ${HOME-none} $(umask) $VISUAL $TERM ${GIT_TERMINAL_PROMPT-asks}", terminal=True
    )
    assert result.llm_content == "none 0027 mine xterm asks\n"


def test_a_copy_follows_a_renamed_folder_and_is_refused_for_one_that_is_gone(run, root):
    run("mkdir old; cd old; mv ../old ../new; mkdir ../old")
    assert run("pwd -P", wait_for="never").llm_content.startswith(f"{root}/new\n")
    assert run("pwd", cwd="old", wait_for="never").llm_content.startswith(f"{root}/old\n")
    run("rmdir ../new")
    assert "could not be copied" in run("touch ran", wait_for="never").error


def test_a_copy_leaves_the_trap_on_exit_and_shows_nothing_of_ours_in_a_trace(run, root):
    run("trap 'touch cleaned' EXIT; set -x")
    assert run("echo a", wait_for="never").llm_content.startswith(run("echo a").llm_content)
    assert not (root / "cleaned").exists()


def test_the_last_exit_code_reaches_a_copy_and_the_next_call(run):
    run("set -e; (exit 7) && :")
    assert run("echo $?", wait_for="never").llm_content.startswith("7\n")
    assert [run("echo $?").llm_content for _ in range(2)] == ["7\n", "0\n"]


def test_what_a_trap_prints_is_not_run_in_a_copy(run, root):
    run("set -T; trap 'echo touch ran' DEBUG")
    assert run(":", wait_for="never").status == "ok" and not (root / "ran").exists()


@pytest.mark.parametrize("way", [{}, {"wait_for": "never"}], ids=str)
@pytest.mark.parametrize("command", ["test -f absent && echo there", "! true", "! true | cat"])
def test_errexit_is_as_in_bash(run, command, way):
    run("set -euo pipefail; a=kept")
    assert run(command, **way).response["exit_code"] == 1
    assert run("echo $a").llm_content == "kept\n"
    assert "went on" not in run("false; echo went on", **way).llm_content


@pytest.fixture(params=["here", "as on macOS"])
def system(request, monkeypatch):
    """macOS has no /proc, and its `poll` does not report the end of a named pipe."""
    if request.param == "as on macOS":
        real = select.poll

        class Poll:
            def __init__(self):
                self._poll, self._pipes = real(), set()

            def register(self, descriptor, events):
                self._poll.register(descriptor, events)
                if "/output-" in os.path.realpath(f"/dev/fd/{descriptor}"):
                    self._pipes.add(descriptor)

            def poll(self, timeout):
                ready = self._poll.poll(timeout)
                return [one for one in ready if one[0] not in self._pipes or one[1] & select.POLLIN]

        monkeypatch.setattr(select, "poll", Poll)
        for module in (members, posix):
            monkeypatch.setattr(module, "HAS_PROC", False)


@pytest.mark.usefixtures("system")
def test_calls_leave_no_thread(run):
    before = threading.active_count()
    assert [run("echo a").llm_content for _ in range(3)] == ["a\n"] * 3
    assert "matched]" in run("echo a", wait_for="a").llm_content
    wait_until(lambda: threading.active_count() <= before)


@pytest.mark.usefixtures("system")
@pytest.mark.parametrize("form", ["{} &", "({} >/dev/null 2>&1 &)", "set -m; {} &"])
def test_bash_stop_ends_what_one_call_left_running_and_no_more(run, engine, root, form):
    other = int(run("a=kept; sleep 600 >/dev/null 2>&1 & echo $!").llm_content.split()[0])
    started = run(form.format("sh -c 'sleep 600 & echo $! > new; mv new pid; wait'"))
    assert "a child process" in started.llm_content
    wait_until((root / "pid").exists)
    assert "left running" in execute(engine, "bash_stop", id=started.id).llm_content
    wait_until(lambda: not is_running(int((root / "pid").read_text())))
    assert is_running(other) and run("echo $a").llm_content.endswith("kept\n")


@pytest.mark.parametrize("way", [{}, {"session": "s"}, {"terminal": True}], ids=str)
def test_nothing_outlives_a_daemon_that_is_killed(root, state, tmp_path, way):
    (temporary := tmp_path / "t m p").mkdir()
    command = (
        "trap '' HUP; sleep 600 & echo $! > pids; set -m; sleep 600 & echo $! $$ | cat >> pids"
    )
    with Daemon(root, state, env={"TMPDIR": str(temporary)}) as daemon:
        daemon.tool("bash", command=command, **way)
        wait_until(lambda: len((root / "pids").read_text().split()) == 3)
        assert list(temporary.iterdir())
        daemon.process.kill()
    wait_until(lambda: not any(map(is_running, (root / "pids").read_text().split())))
    wait_until(lambda: not list(temporary.iterdir()))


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
