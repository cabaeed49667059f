import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support import TOOLGIST, execute, is_running, wait_until
from toolgist.system import programs
from toolgist.system.paths import from_git_bash
from toolgist.tools.shell import process

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's processes")


def bash(engine, command, **arguments):
    return execute(engine, "bash", command=command, **arguments)


@pytest.fixture
def repository(root):
    setup = (
        "git init -q; git config user.name Dev; git config user.email dev@example.com;"
        "git config core.pager 'sleep 60'; git config core.editor 'sleep 60';"
        "for n in 1 2; do echo $n > f; git add f; git commit -qm step$n; done"
    )
    subprocess.run([programs.shell_path(), "-c", setup], cwd=root, check=True)


def test_a_silent_command_says_so(engine):
    result = bash(engine, "true")
    assert (result.status, result.llm_content) == ("ok", "(no output)")
    assert result.inline == "← bash: (no output)"


def test_a_silent_failure_has_no_output_in_its_response(engine):
    result = bash(engine, "exit 2")
    assert result.llm_content == "exit code 2\n(no output)"
    assert result.response == {"success": False, "error": result.error, "exit_code": 2}


def test_stderr_is_merged_in_order_and_stdin_is_empty(engine):
    command = "echo 1; echo 2 >&2; cat; echo 3 > /dev/stdout"
    assert bash(engine, command).llm_content == "1\n2\n3\n"


def test_a_command_is_never_taken_for_an_option_of_the_shell(engine):
    assert bash(engine, "-x").response["exit_code"] == 127


@posix_only
def test_a_signal_is_named(engine):
    result = bash(engine, "echo before; kill -SEGV $$")
    assert result.llm_content == "exit code 139 (killed by SIGSEGV)\nbefore\n"


def test_a_timeout_keeps_the_output_and_kills_even_what_ignores_sigterm(engine, root):
    command = "trap '' TERM; sleep 60 & echo $! > pid; printf 'step 1 ok'; wait"
    result = bash(engine, command, timeout_seconds="1")
    assert (result.status, result.llm_content) == ("timed_out", "timed out after 1 s\nstep 1 ok")
    wait_until(lambda: not is_running(int((root / "pid").read_text())))


def test_a_command_that_closes_its_output_is_still_waited_for(engine):
    assert bash(engine, "exec >&- 2>&-; sleep .2; exit 7").response["exit_code"] == 7


@pytest.mark.parametrize("child", ["sleep 600", "sleep 600 >/dev/null 2>&1"])
def test_a_child_left_running_is_mentioned_and_ends_with_the_daemon(engine, root, child):
    result = bash(engine, f"{child} & echo $! > pid; echo up")
    assert result.status == "ok" and result.llm_content.startswith("up\n[toolgist: a child process")
    pid = int((root / "pid").read_text())
    assert is_running(pid)
    engine.close()
    wait_until(lambda: not is_running(pid))


@pytest.mark.skipif(not shutil.which("setsid"), reason="needs setsid")
def test_a_child_in_another_session_does_not_hold_up_the_reply(engine, root):
    result = bash(engine, "setsid sh -c 'until [ -e done ]; do sleep .05; done' & echo up")
    (root / "done").touch()
    assert result.llm_content.startswith("up\n[toolgist: a child process")


def test_a_child_that_prints_later_is_not_killed_for_it(engine, root):
    bash(engine, "(until [ -e go ]; do sleep .05; done; seq 100000 && touch survived) &")
    (root / "go").touch()
    wait_until((root / "survived").exists)


@pytest.mark.usefixtures("repository")
def test_git_starts_no_pager(engine):
    assert "step2" in bash(engine, "git --paginate log", timeout_seconds=30).llm_content


@pytest.mark.usefixtures("repository")
@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("git commit --allow-empty", "no editor"),
        ("git rebase -i HEAD~1", "no editor"),
        ("read x </dev/tty", "/dev/tty"),
    ],
)
@posix_only
def test_what_would_wait_for_a_person_fails_with_the_reason(engine, command, reason):
    result = bash(engine, command, timeout_seconds=30)
    assert result.status == "failed" and reason in result.llm_content


@pytest.mark.parametrize(
    ("command", "reason"), [("a\0b", "NUL"), (":" * 3_000_000, "to a file")], ids=["nul", "huge"]
)
@posix_only
def test_a_command_that_cannot_start_says_why(engine, command, reason):
    assert reason in bash(engine, command).error


@pytest.mark.parametrize(
    "command",
    [
        "pgrep -f absent-name-{} && echo RUNNING",
        "pkill -f absent-name-{}; pgrep -f absent-name-{}",
        "ps -ef | grep -c '[a]bsent-name-{}' >/dev/null # absent-name-{}",
    ],
)
@pytest.mark.parametrize("session", ["", "s"])
@posix_only
def test_a_search_for_processes_does_not_find_our_own_shell(engine, command, session):
    result = bash(engine, command.replace("{}", str(os.getpid())), session=session)
    assert result.response["exit_code"] == 1


@posix_only
def test_a_signal_is_named_after_an_earlier_step_too(engine):
    result = bash(engine, "cd . && sh -c 'kill -SEGV $$'")
    assert result.llm_content.startswith("exit code 139 (killed by SIGSEGV)")
    assert bash(engine, "cd . && exit 139").llm_content.startswith("exit code 139\n")


@pytest.mark.parametrize("session", ["", "s"])
@pytest.mark.parametrize(
    ("command", "status", "text"),
    [
        (
            "sh -c 'echo no; exit 7' 2>&1 | tail -3",
            "ok",
            "no\n[toolgist: an earlier stage of the pipeline (1 of 2) exited with code 7]",
        ),
        (
            "cd . && sh <<E | cat # why\necho no; exit 7\nE",
            "ok",
            "no\n[toolgist: an earlier stage of the pipeline (1 of 2) exited with code 7]",
        ),
        (
            "grep zebra /dev/null | sort",
            "ok",
            "(no output)\n[toolgist: an earlier stage of the pipeline (1 of 2) matched nothing]",
        ),
        (
            "cd . && grep zebra /dev/null",
            "failed",
            "exit code 1\n(no output)\n"
            "[toolgist: nothing matched: that is what grep's exit code 1 means]",
        ),
        ("false && grep zebra /dev/null", "failed", "exit code 1\n(no output)"),
        (
            "echo a | tee a.txt; grep zebra a.txt",
            "failed",
            "exit code 1\na\n[toolgist: nothing matched: that is what grep's exit code 1 means]",
        ),
        ("echo a; grep zebra 2>/dev/null <absent", "failed", "exit code 1\na\n"),
        ("yes | head -1", "ok", "y\n"),
        ("true | (exit 3)", "failed", "exit code 3\n(no output)"),
        (
            "(set -x; echo a) 2>/dev/null | cat; env | grep -cE 'TOOLGIST_(COMMAND|REPORT)'; :",
            "ok",
            "a\n0\n",
        ),
    ],
)
def test_what_an_exit_code_hides_is_noted(engine, session, command, status, text):
    result = bash(engine, command, session=session)
    assert (result.status, result.llm_content) == (status, text)


def test_nothing_of_ours_gets_into_a_here_document_that_was_left_open(engine, root):
    bash(engine, "cat <<E | cat > f\nline")
    assert (root / "f").read_text() == "line\n"


@pytest.mark.parametrize("command", ["{} -c 'input()'", "printf 'Go on? [y/N] '; read x", "sh"])
@posix_only
def test_a_program_that_met_the_end_of_its_input_gets_a_hint(engine, command):
    assert "terminal=true" in bash(engine, command.format(sys.executable)).llm_content


def test_a_path_from_gits_bash_names_its_drive():
    paths = ["/c/Users/a", "/d", "/cygdrive/e/f", "/code/a", "a/c/b"]
    assert list(map(from_git_bash, paths)) == ["C:/Users/a", "D:/", "E:/f", "/code/a", "a/c/b"]


@posix_only
def test_on_windows_the_command_is_not_among_the_shells_arguments(engine, monkeypatch):
    monkeypatch.setattr(process, "SHELL_KEEPS_ARGUMENTS", False)
    result = bash(engine, "ps -o args= -p $$ -p 999999 # two\\\\slashes")
    assert "TOOLGIST_COMMAND" in result.llm_content and "slashes" not in result.llm_content


@pytest.mark.parametrize("git", [None, "Git/cmd", "Git/mingw64/bin"])
def test_on_windows_gits_bash_is_used_and_never_wsls(root, monkeypatch, git):
    files = ["Windows/System32/bash.exe", "WindowsApps/bash.exe"]
    for name in [*files, f"{git}/git.exe", "Git/bin/bash.exe"] if git else files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch(0o755)
    folders = [str(root / name) for name in ("Windows/System32", "WindowsApps", git) if name]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    monkeypatch.setattr(programs, "sys", SimpleNamespace(platform="win32"))
    assert programs.shell_path.__wrapped__() == (git and str(root / "Git" / "bin" / "bash.exe"))


@posix_only
def test_a_shell_that_is_not_passed_the_command_fails(engine, root, monkeypatch):
    (root / "sh").write_text('#!/bin/sh\nexec env -i /bin/sh "$@"')
    (root / "sh").chmod(0o755)
    monkeypatch.setattr(process, "shell_path", lambda: str(root / "sh"))
    assert bash(engine, "true; true").status == "failed"


@posix_only
def test_a_child_that_has_ended_is_not_mentioned(engine):
    assert bash(engine, "(true &); sleep .3; echo done").llm_content == "done\n"


def test_bash_stop_ends_the_children_that_a_command_left_running(engine, root):
    started = bash(engine, "sleep 600 & echo $! > pid")
    assert "left running" in execute(engine, "bash_stop", id=started.id).llm_content
    assert not is_running(int((root / "pid").read_text()))
    assert "already ended" in execute(engine, "bash_stop", id=started.id).llm_content
    wait_until(lambda: not engine.jobs.started)


@pytest.mark.parametrize(
    "command", ["cat app/.env", "cd app && cut -d= -f2 <.env", '. "app/.env"; echo $PAYMENTS']
)
def test_the_secrets_of_a_credential_file_that_it_names_are_masked(engine, root, command):
    secret = "q7Lm2Zp9Xc4Vb8Nk1Hd5Rt3W"
    (root / "app").mkdir()
    (root / "app" / ".env").write_text(f"PAYMENTS={secret}\n")
    result = bash(engine, command)
    for text in (result.llm_content, execute(engine, "read_output", id=result.id).llm_content):
        assert "[toolgist: masked]" in text and secret not in text


def test_a_credential_file_that_is_a_pipe_is_left_to_the_command(engine, root):
    os.mkfifo(root / ".env")
    assert bash(engine, "echo A=1 > .env & cat .env; wait").llm_content == "A=1\n"


@pytest.mark.skipif(sys.platform != "linux", reason="they are found through /proc")
class TestChildrenInOtherGroupsOfTheSession:
    SLEEPER = "sh -c 'trap \"\" TERM; echo $$ > pid.new; mv pid.new pid; exec sleep 600'"

    @pytest.mark.parametrize("form", ["timeout 600 {}; true", "set -m; {} >/dev/null 2>&1 & wait"])
    def test_they_are_stopped_with_the_command(self, engine, root, form):
        started = bash(engine, form.format(self.SLEEPER), background=True)
        wait_until((root / "pid").exists)
        execute(engine, "bash_stop", id=started.id)
        wait_until(lambda: not is_running(int((root / "pid").read_text())))

    @pytest.mark.parametrize(
        "form",
        [
            "timeout 600 {} &",
            "timeout 600 {} >/dev/null 2>&1 &",
            "timeout 600 {} >/dev/null 2>&1 & until [ -e pid ]; do :; done",
            "set -m; {} >/dev/null 2>&1 & sleep .3",
        ],
    )
    def test_one_left_running_is_mentioned_and_ends_with_the_daemon(self, engine, root, form):
        assert "a child process" in bash(engine, form.format(self.SLEEPER)).llm_content
        wait_until((root / "pid").exists)
        engine.close()
        wait_until(lambda: not is_running(int((root / "pid").read_text())))


def test_toolgist_run_gives_piped_input_to_the_command(root):
    ran = subprocess.run(
        [*TOOLGIST, "run", "--", "cat"], cwd=root, input=b"hi\n", capture_output=True
    )
    assert ran.stdout == b"hi\n"
