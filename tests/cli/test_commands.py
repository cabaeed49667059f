import contextlib
import json
import os
import pty
import signal
import subprocess
import sys

import pytest

from tests.support import TOOLGIST, is_running, wait_until
from toolgist import __version__


def test_help_and_version(toolgist):
    assert toolgist("--version").stdout.decode() == f"toolgist {__version__}\n"
    assert {b"serve", b"run", b"format", b"show", b"stats", b"mcp"} <= set(
        toolgist("--help").stdout.split()
    )


def test_run_passes_words_as_they_are_and_exits_with_the_commands_code(toolgist):
    ran = toolgist(
        "run", "--", "sh", "-c", 'printf "\\033[31m%s\\n" "$1"; exit 7', "-", "a $b --json"
    )
    assert (ran.returncode, ran.stdout, ran.stderr) == (7, b"exit code 7\na $b --json\n", b"")


def test_run_takes_one_word_as_a_shell_line(toolgist):
    assert toolgist("run", "--", "echo a | tr a b").stdout == b"b\n"


def test_show_gives_back_every_byte(toolgist, root):
    data = b"\x1b[31mone\r\ntwo \xff\0\nthree"
    (root / "raw").write_bytes(data)
    result_id = json.loads(toolgist("run", "--json", "--", "cat", "raw").stdout)["id"]
    assert toolgist("show", result_id).stdout == data
    assert toolgist("show", result_id, "--lines", "2:2").stdout == b"two \xff\0\n"
    assert toolgist("show", result_id, "--grep", "e$").stdout == b"1:one\n3:three\n"
    assert toolgist("show", result_id, "--grep", "four").returncode == 1
    assert b"it has 3 lines" in toolgist("show", result_id.upper(), "--lines", "4:").stderr


def test_format_summarizes_a_file_or_standard_input(toolgist, root):
    log = "".join(f"step {n} done\n" for n in range(500)).replace("step 250 done", "error: café")
    (root / "build.log").write_bytes(log.replace("\n", "\r\n").encode("utf-16"))
    for ran in (toolgist("format", "build.log"), toolgist("format", input=log.encode())):
        assert "error: café" in ran.stdout.decode() and len(ran.stdout.decode().rstrip()) <= 2000


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["run"], 2, "needs a command"),
        (["run", "--max-chars", "5", "--", "true"], 2, "at least 200"),
        (["run", "--set", "hardCap=x", "--", "true"], 2, "hardCap"),
        (["run", "--set", "permissions.execute=deny", "--", "true"], 126, "denied"),
        (["run", "--timeout", "0.1", "--", "sleep", "60"], 124, "timed out"),
        (["run", "--set", "permissions.execute=ask", "--", "true"], 126, "no terminal"),
        (["run", "--max-chars", "9000", "--", "true"], 0, "hardCap cuts it to 3000"),
        (["run", "--set", "extraRoots=/no/a", "--set", "extraRoots=/", "true"], 0, "has /no/a"),
        (["run", "--", "sleep 600 &"], 0, "stopped the processes"),
        (["format", "missing.log"], 2, "cannot read missing.log"),
        (["show", "../x"], 1, "no stored result"),
        (["show", "aaaaaaaa", "--lines", "5:2"], 2, "--lines"),
        (["show", "last"], 1, "this folder has no results"),
        (["show", "last", "-C", "2"], 2, "-C needs --grep"),
    ],
)
def test_what_goes_wrong_is_named(toolgist, words, code, message):
    ran = toolgist(*words, text=True)
    assert ran.returncode == code and message in ran.stdout + ran.stderr
    assert "Traceback" not in ran.stderr


def test_an_interrupt_stops_the_command_and_prints_its_output_so_far(root):
    command = [*TOOLGIST, "run", "--", "echo so far; echo $$ > p; mv p pid; exec sleep 600"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as process:
        wait_until((root / "pid").exists)
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == (b"cancelled\nso far\n", 130)
    assert not is_running(int((root / "pid").read_text()))


def test_a_terminal_gets_live_progress_and_colour(root):
    ours, theirs = pty.openpty()
    command = [*TOOLGIST, "run", "--", "echo working; until [ -e go ]; do sleep .02; done; exit 1"]
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    screen = b""
    with subprocess.Popen(command, cwd=root, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as terminal:
            while data := terminal.read(4096):
                screen += data
                if b"1 line  working" in screen:
                    (root / "go").touch()
    assert b"\x1b[1;31mexit code 1\x1b[0m" in screen


def test_run_imports_no_slow_library(root):
    command = [sys.executable, "-X", "importtime", *TOOLGIST[1:], "run", "--", "true"]
    report = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.split("\n")}
    assert "toolgist.engine" in imported
    assert not imported & {"asyncio", "cattrs", "httpx", "lsprotocol", "mcp"}


@pytest.mark.parametrize("words", [[b"cat", b"caf\xe9 '\xff"], [b"cat caf\xe9*"]])
@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_run_passes_on_arguments_that_are_not_utf8(toolgist, root, words):
    (root / os.fsdecode(b"caf\xe9 '\xff")).write_text("found")
    assert toolgist("run", "--", *words).stdout == b"found\n"


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "soon"])
def test_a_bad_timeout_is_a_usage_error(toolgist, seconds):
    ran = toolgist("run", f"--timeout={seconds}", "--", "true")
    assert ran.returncode == 2 and b"--timeout: must be a number of seconds" in ran.stderr


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (b"one\rtwo\rthree\r", b"one\ntwo\nthree\n"),
        (b"name,share\ra,5%\rb,95%", b"name,share\na,5%\nb,95%\n"),
        (b"10%\r50%\rdone", b"done\n"),
        (b"\rstep 1\rstep 2", b"step 2\n"),
        (b"working\rdone\nnext\n", b"done\nnext\n"),
    ],
)
def test_format_tells_lines_that_end_in_cr_from_redraws(toolgist, given, shown):
    assert toolgist("format", input=given).stdout == shown


def test_format_masks_a_file_of_credentials(toolgist, root):
    (root / ".env").write_text("FOO=zq7madeupvalue9182\n")
    assert toolgist("format", ".env").stdout == b"FOO=[toolgist: masked]\n"


def test_run_starts_a_program_whose_path_has_a_space(toolgist, root):
    (root / "my script").write_text("#!/bin/sh\necho ran\n")
    (root / "my script").chmod(0o755)
    assert toolgist("run", "--", "./my script").stdout == b"ran\n"


def test_under_nohup_a_hangup_does_not_stop_the_command(root):
    line = "touch started; until [ -e go ]; do sleep .02; done; sleep .2; echo done"
    command = ["nohup", *TOOLGIST, "run", "--", line]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as process:
        wait_until((root / "started").exists)
        process.send_signal(signal.SIGHUP)
        (root / "go").touch()
        assert (process.stdout.read(), process.wait()) == (b"done\n", 0)
