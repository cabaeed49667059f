import os
import subprocess
import sys

import pytest

from tests.support import execute, is_running, wait_until


def bash(engine, command, **arguments):
    return execute(engine, "bash", command=command, **arguments)


@pytest.fixture
def repository(root):
    setup = (
        "git init -q; git config user.name Dev; git config user.email dev@example.com;"
        "git config core.pager 'sleep 60'; git config core.editor 'sleep 60';"
        "for n in 1 2; do echo $n > f; git add f; git commit -qm step$n; done"
    )
    subprocess.run(setup, shell=True, cwd=root, check=True)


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
def test_what_would_wait_for_a_person_fails_with_the_reason(engine, command, reason):
    result = bash(engine, command, timeout_seconds=30)
    assert result.status == "failed" and reason in result.llm_content


@pytest.mark.parametrize(
    ("command", "reason"), [("a\0b", "NUL"), (":" * 3_000_000, "to a file")], ids=["nul", "huge"]
)
def test_a_command_that_cannot_start_says_why(engine, command, reason):
    assert reason in bash(engine, command).error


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
