"""The screen in a real terminal."""

import os
import shlex
import shutil
import subprocess
import tempfile

import pytest

from tests.agent_results import agent_result, build_log
from tests.support import TOOLGIST, wait_until

pytestmark = pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")


@pytest.fixture
def tmux(root, state):
    """A server of the test's own. A socket's path must be short."""
    environment = {**os.environ, "TOOLGIST_STATE_DIR": str(state), "LANG": "C.UTF-8"}
    environment["VISUAL"] = """sh -c 'echo "editing $*"; read line' -"""
    with tempfile.TemporaryDirectory() as folder:

        def run(*words):
            command = ["tmux", "-u", "-S", f"{folder}/socket", "-f", os.devnull, *words]
            return subprocess.check_output(command, cwd=root, env=environment, text=True)

        run("new-session", "-d", "-x", "80", "-y", "24", "sh")
        yield run
        run("kill-server")


def shows(tmux, text):
    wait_until(lambda: text in tmux("capture-pane", "-p"))


def test_a_session_in_80_by_24(engine, root, tmux):
    (root / "app.c").write_text("int main() {\n    total++;\n}\n")
    tmux("send-keys", f"{shlex.join(TOOLGIST)} watch; echo ended with $?", "Enter")
    shows(tmux, "Nothing has run")
    log = build_log(3000, 1500).replace("part 1499", "\x1b]2;taken over\x07\x1b[2Jpart 1499")
    agent_result(engine, "make", log, code=2)
    shows(tmux, "1500▌ app.c:2:5: error: 'total' undeclared")
    screen = tmux("capture-pane", "-p", "-e")
    assert "\x1b[31merror" in screen and "Compiling part 1499" in screen and "quit" in screen
    assert "38;2;" not in screen and "48;" not in screen  # The terminal's own colours.
    assert "taken over" not in tmux("display-message", "-p", "#{pane_title}")

    tmux("send-keys", "/part 77$", "Enter")  # All at once, as a fast typist's keys may come.
    shows(tmux, "77  Compiling part 77")
    tmux("send-keys", "]", "o")
    shows(tmux, "editing +2 /")
    tmux("send-keys", "Enter")
    shows(tmux, "1500▌")
    tmux("send-keys", "q")
    shows(tmux, "ended with 0")


def test_a_table_is_coloured_and_cut_to_the_terminal(engine, tmux):
    agent_result(engine, "make " + "日本語 " * 30, build_log(3000, 1500), code=2)
    tmux("send-keys", f"clear; {shlex.join(TOOLGIST)} list; echo ended with $?", "Enter")
    shows(tmux, "ended with 0")
    heading, row, after = tmux("capture-pane", "-p").split("\n")[:3]
    assert (heading.split()[0], row.count("…"), after) == ("id", 1, "ended with 0")
    assert "\x1b[31mexit 2" in tmux("capture-pane", "-p", "-e")
