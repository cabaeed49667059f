import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support import execute, is_running, make_engine, wait_until
from toolgist.system.processes import MAX_LINE_BYTES
from toolgist_protocol import ListResultsParams

PATIENT = {"timeout_seconds": 60}


class Program:
    def __init__(self, engine, command, **more):
        self.engine = engine
        self.first = execute(engine, "bash", command=command, terminal=True, **PATIENT, **more)

    def type(self, text, **more):
        return execute(self.engine, "bash_input", id=self.first.id, text=text, **PATIENT | more)


def test_a_python_prompt(engine):
    python = Program(engine, f"{sys.executable} -q")
    assert python.first.status == "running" and "\n>>> " in python.first.llm_content
    assert python.type("6 * 7\n").llm_content == "still running\n6 * 7\n42\n>>> "
    python.type("import time; print('a' + 'sleep'); time.sleep(600)\n", wait_for="asleep")
    interrupted = python.type("\x03", wait_for=">>> ").llm_content
    assert "KeyboardInterrupt" in interrupted and "42" not in interrupted
    # After an interrupt, some Pythons answer a plain `exit` by sending themselves SIGINT.
    ending = python.type("import os; os._exit(3)\n", wait_for="never")
    assert (ending.status, ending.response["exit_code"]) == ("failed", 3)
    wait_until(lambda: not engine.jobs.running)
    assert "had already ended" in python.type("1\n").error
    assert "42" in execute(engine, "read_output", id=python.first.id).llm_content


@pytest.mark.skipif(not (shutil.which("gdb") and shutil.which("cc")), reason="needs gdb and cc")
def test_gdb(engine, root):
    (root / "a.c").write_text("int main(void) {\n  int answer = 42;\n  return answer - 42;\n}\n")
    subprocess.run(["cc", "-g", "a.c"], cwd=root, check=True)
    assert "terminal=true" in execute(engine, "bash", command="gdb -nx -q a.out").llm_content
    gdb = Program(engine, "gdb -nx -q a.out", wait_for=r"\(gdb\)")
    assert "Breakpoint 1 at" in gdb.type("break 3\n").llm_content
    gdb.type("run\n", wait_for="Breakpoint 1, ")
    assert "$1 = 42" in gdb.type("print answer\n").llm_content
    assert "Quit anyway?" in gdb.type("quit\n").llm_content
    assert gdb.type("y\n", wait_for="never").status == "ok"


def test_git_add_patch(engine, root):
    setup = (
        "git init -q; seq 30 > f; git add f; git -c user.name=Dev -c user.email=dev@example.com"
        " commit -qm one; sed -i.old 's/^2$/two/; s/^29$/end/' f"
    )
    subprocess.run(setup, shell=True, cwd=root, check=True)
    git = Program(engine, "git add -p")
    assert "+two" in git.first.llm_content and "(1/2) Stage this hunk" in git.first.llm_content
    second = git.type("y\n").llm_content
    assert "+end" in second and "+two" not in second
    assert git.type("n\n", wait_for="never").status == "ok"
    staged = subprocess.check_output(["git", "diff", "--cached"], cwd=root, text=True)
    assert "+two" in staged and "+end" not in staged


def test_a_full_screen_program_gives_its_screen(engine, root):
    (root / "screen.py").write_text(
        "import curses\n"
        "def main(screen):\n"
        "    key = '-'\n"
        "    screen.addstr(0, 0, 'title')\n"
        "    while key != 'q':\n"
        "        screen.addstr(2, 4, f'key {key}')\n"
        "        key = screen.getkey()\n"
        "curses.wrapper(main)\n"
    )
    program = Program(engine, f"{sys.executable} screen.py")
    assert "\ntitle\n\n    key -\n" in program.first.llm_content
    assert program.type("ab").llm_content == "still running\ntitle\n\n    key b\n"
    assert program.type("").llm_content == "still running\ntitle\n\n    key b\n"
    assert program.type("q", wait_for="never").status == "ok"


def test_a_screen_that_is_over_budget_keeps_its_rows_as_they_are(engine):
    rows = [f"{number:3}  {'worker':60}  {number * 7:5}  sleeping" for number in range(39)]
    program = Program(engine, rf"printf '\e[H'; printf '%s\n' {shlex.join(rows)}; cat")
    for result in (program.first, program.type("")):
        assert result.omitted and result.metadata.summarizer == "ends"
        assert "\n".join(rows[:3]) in result.llm_content and rows[-1] in result.llm_content


def test_typing_into_a_program_that_has_ended_says_so(engine):
    program = Program(engine, "cat")
    assert "not typed" not in program.type("\x04", wait_for="never").llm_content
    assert "had already ended" in program.type("a\n").llm_content


def test_a_program_that_ends_by_itself_is_an_ordinary_result(engine):
    result = Program(engine, "test -t 0 && test -t 1 && stty size </dev/tty").first
    assert (result.status, result.llm_content) == ("ok", "40 120\n")


def test_what_is_typed_does_not_match_wait_for_but_the_answer_does(engine):
    shell = Program(engine, "printf '> '; read a; sleep .5; echo got $a; read b")
    assert "got done" in shell.type("done\n", wait_for="done").llm_content


def test_a_control_key_may_be_named_and_a_line_too_long_is_refused(engine):
    cat = Program(engine, "printf '> '; cat")
    assert f"{MAX_LINE_BYTES} bytes at most" in cat.type("x" * 5000 + "\n").error
    assert cat.type("^D", wait_for="never").status == "ok"


def test_a_line_is_measured_across_inputs(engine):
    program, part = Program(engine, "printf '> '; wc -c"), "x" * (MAX_LINE_BYTES - 100)
    program.type(part)
    assert f"{len(part)} are typed so far" in program.type(part + "\n").error
    program.type("\x15" + part + "\n" + part + "\n")
    assert f"{2 * len(part) + 2}\n" in program.type("^D", wait_for="never").llm_content


@pytest.mark.parametrize("reading", ["read -s", "read -s -n9"])
def test_wait_for_matches_a_prompt_after_an_answer_that_is_not_echoed(engine, reading):
    program = Program(engine, f"{reading} -p '? ' a; printf 'db> '; cat")
    assert "`wait_for` matched" in program.type("letmein\n", wait_for="db>").llm_content


def test_lines_that_scroll_after_a_clear_are_given_as_lines(engine):
    command = r"printf '\e[H\e[2J'; echo error: no disk; seq 60; read a"
    first = Program(engine, command, wait_for="60").first
    assert "error: no disk\n1\n" in first.llm_content


@pytest.mark.parametrize("start", [r"\e[H\e[2J", r"\e[?1049h\e[H", r"\e[40;1H\n\n\n\e[H"])
def test_lines_that_left_the_screen_are_counted_and_can_be_read(engine, start):
    program = Program(engine, f"printf '> '; read a; echo lost; printf '{start}menu'; read a")
    shown = program.type("\n", wait_for="menu").llm_content
    assert "lost" not in shown and "less 1 line scrolled" in shown
    assert "lost" in execute(engine, "read_output", id=program.first.id).llm_content


def test_only_the_program_is_listed_as_running_and_not_what_was_typed(engine):
    Program(engine, "printf '> '; cat").type("a\n", wait_for="a")
    listed = engine.results.list(ListResultsParams()).results
    assert [entry.status for entry in listed] == ["ok", "running"]


def test_a_terminal_starts_from_its_session(engine):
    execute(engine, "bash", command="a=kept", session="s")
    assert Program(engine, "echo $a", session="s").first.llm_content == "kept\n"


def test_the_secrets_of_the_first_command_stay_masked(engine, root):
    (root / ".env").write_text("PAYMENTS=q7Lm2Zp9Xc4Vb8Nk1Hd5Rt3W\n")
    shell = Program(engine, ". ./.env; printf '> '; read a; echo $PAYMENTS")
    assert "[toolgist: masked]" in shell.type("\n", wait_for="never").llm_content


def test_only_a_terminal_takes_input_and_only_with_permission(engine, root, state):
    started = execute(engine, "bash", command="sleep 600", background=True)
    assert "terminal=true" in execute(engine, "bash_input", id=started.id, text="a").error
    assert "no stored result" in execute(engine, "bash_input", id="abcdefgh", text="a").error
    denying = make_engine(root, state, permissions={"execute": "deny"})
    assert execute(denying, "bash_input", id=started.id, text="a").status == "denied"
    denying.close()


def test_a_terminal_ends_with_the_daemon(engine, root):
    Program(engine, "echo $$ > pid; printf '> '; exec cat")
    engine.close()
    assert not is_running(int((root / "pid").read_text()))
