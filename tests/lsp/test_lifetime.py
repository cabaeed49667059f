"""The daemon ends with its client, and takes its commands with it."""

import contextlib
import os
import signal
import subprocess
import sys

import pytest

from tests.support import PATIENCE_SECONDS, TOOLGIST, Daemon, frame, is_running, wait_until
from toolgist.engine.dispatch import MAX_COMMANDS

STUBBORN = "trap '' TERM; sleep 600 & echo $! > pid.tmp; mv pid.tmp pid; wait; touch late"


def start_stubborn(daemon, **arguments):
    request = daemon.send("executeTool", tool="bash", arguments={"command": STUBBORN, **arguments})
    wait_until((daemon.root / "pid").exists)
    return request, int((daemon.root / "pid").read_text())


def shut_down(daemon):
    daemon.request("shutdown")
    daemon.notify("exit")


ENDINGS = {
    "end of input": (lambda daemon: daemon.process.stdin.close(), 1),
    "SIGTERM": (lambda daemon: daemon.process.send_signal(signal.SIGTERM), 1),
    "exit alone": (lambda daemon: daemon.notify("exit"), 1),
    "shutdown and exit": (shut_down, 0),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_commands_end_with_the_daemon_and_are_still_answered(daemon, ending):
    request, pid = start_stubborn(daemon)
    end, exit_code = ENDINGS[ending]
    end(daemon)
    assert daemon.reply(request)["status"] == "cancelled"
    assert daemon.process.wait(PATIENCE_SECONDS) == exit_code
    assert not is_running(pid) and not (daemon.root / "late").exists()


def test_a_background_command_ends_with_the_daemon_and_is_stored(root, state):
    with Daemon(root, state) as daemon:
        request, pid = start_stubborn(daemon, background=True)
        result_id = daemon.reply(request)["id"]
    assert not is_running(pid)
    with Daemon(root, state) as daemon:
        assert daemon.request("getResult", id=result_id)["status"] == "cancelled"


def guards_of(daemon):
    listing = ["pgrep", "-P", str(daemon.process.pid), "-f", "toolgist-guard"]
    return subprocess.run(listing, capture_output=True, check=False).stdout.split()


@pytest.mark.parametrize("command", [STUBBORN, STUBBORN.replace("wait", "exit")])
def test_commands_and_what_they_left_end_when_the_daemon_is_killed(daemon, command):
    _, pid = start_stubborn(daemon, command=command)
    [guard] = wait_until(lambda: guards_of(daemon))
    daemon.process.kill()
    wait_until(lambda: not (is_running(pid) or is_running(int(guard))))
    assert not (daemon.root / "late").exists()


def test_one_guard_serves_every_command_and_goes_with_the_daemon(daemon):
    for _ in range(3):
        assert daemon.tool("bash", command="sleep 0.2")["status"] == "ok"
    [guard] = guards_of(daemon)
    shut_down(daemon)
    wait_until(lambda: not is_running(int(guard)))


def test_it_exits_when_the_client_closes_the_pipe_that_it_reads(root):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*TOOLGIST, "serve"], cwd=root, **pipes) as process:
        process.stdout.close()
        assert process.wait(PATIENCE_SECONDS) == 1


def test_it_exits_when_the_clients_process_dies(root, state):
    with subprocess.Popen(["sleep", "600"]) as client, Daemon(root, state, start=False) as daemon:
        daemon.request("initialize", processId=client.pid, capabilities={})
        client.kill()
        client.wait()
        assert daemon.process.wait(PATIENCE_SECONDS) == 1


def test_a_client_that_stops_reading_holds_work_back_and_loses_no_reply(daemon):
    result_id = daemon.tool("bash", command="seq 200000")["id"]
    daemon.reading.clear()
    requests = [daemon.send("readOutput", id=result_id) for _ in range(60)]
    daemon.reading.set()
    assert len({daemon.reply(request)["text"] for request in requests}) == 1


def test_a_client_that_never_reads_again_is_left(root, state):
    impatient = "import toolgist.lsp.stdio as s; s.STUCK_SECONDS = 0.5; import toolgist.__main__"
    with Daemon(root, state, command=[sys.executable, "-c", impatient, "serve"]) as daemon:
        _, pid = start_stubborn(daemon)
        result_id = daemon.tool("bash", command="seq 200000")["id"]
        daemon.reading.clear()
        with contextlib.suppress(BrokenPipeError):
            for _ in range(200):
                daemon.send("readOutput", id=result_id)
        assert daemon.process.wait(PATIENCE_SECONDS) == 1
    assert not is_running(pid)


@pytest.mark.parametrize("ending", ["being stuck", "SIGTERM"])
def test_a_client_that_reads_neither_stdout_nor_stderr_is_left(root, state, ending):
    seconds = 0.5 if ending == "being stuck" else 600
    start = f"import toolgist.lsp.stdio as s; s.STUCK_SECONDS = {seconds}; import toolgist.__main__"
    command = [sys.executable, "-c", start, "serve"]
    with Daemon(root, state, command=command, stderr=subprocess.PIPE) as daemon:
        for _ in range(1500):  # Each is logged, and together they fill the pipe.
            daemon.notify("textDocument/didOpen", textDocument=None)
        result_id = daemon.tool("bash", command="seq 200000")["id"]
        daemon.reading.clear()
        with contextlib.suppress(BrokenPipeError):
            for _ in range(40):
                daemon.send("readOutput", id=result_id)
        if ending == "SIGTERM":
            daemon.process.terminate()
        assert daemon.process.wait(PATIENCE_SECONDS) == 1
        with daemon.process.stderr as logged:
            assert len(logged.read()) > 50_000


def test_a_page_is_read_while_every_summary_is_still_being_made(root, state):
    held = (
        "import time, toolgist.engine as e; e.Engine.format = lambda *_: time.sleep(600)"
        "; import toolgist.__main__"
    )
    with Daemon(root, state, command=[sys.executable, "-c", held, "serve"]) as daemon:
        result_id = daemon.tool("bash", command="echo hi")["id"]
        for _ in range(40):
            daemon.send("formatResult", tool="bash", output="slow")
        assert daemon.request("readOutput", id=result_id)["text"] == "hi\n"
        assert daemon.request("listResults")["results"][0]["id"] == result_id
        daemon.process.kill()


ENDLESS_SUMMARY = """
import time
from toolgist.summarize.runs import run
def endless(subject, *_, **options):
    open("begun", "w").close()
    while True:
        subject.check()
        time.sleep(0.01)
run.read_output = endless
import toolgist.__main__
"""


@pytest.mark.parametrize("method", ["executeTool", "formatResult"])
def test_a_cancel_ends_a_summary_that_would_never_end(root, state, method):
    output = "".join(f"step {n} of the work\n" for n in range(9000)) + "error: it broke\n"
    (root / "log").write_text(output)
    params = {"output": output, "exitCode": 3} if method == "formatResult" else {}
    arguments = {"command": "sh -c 'tr a a < log; exit 3'"}
    with Daemon(root, state, command=[sys.executable, "-c", ENDLESS_SUMMARY, "serve"]) as daemon:
        request = daemon.send(method, tool="bash", arguments=arguments, **params)
        wait_until((root / "begun").exists)
        daemon.notify("$/cancelRequest", id=request)
        result = daemon.reply(request)
    assert result["status"] == "failed" and "error: it broke" in result["llmContent"]


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="needs /proc")
def test_a_command_has_none_of_the_protocols_descriptors(daemon):
    command = "echo stray > /proc/$PPID/fd/1; ls /proc/$$/fd; true"
    assert daemon.tool("bash", command=command)["llmContent"].split() == ["0", "1", "2"]


def test_200_calls_at_once_with_cancels_get_one_reply_each(daemon):
    def call(number):
        wait = "sleep 600" if number % 2 else "true"
        return daemon.send(
            "executeTool", tool="bash", arguments={"command": f"{wait}; echo {number}"}
        )

    requests = [call(number) for number in range(200)]
    assert daemon.tool("list_directory")["status"] == "ok"  # Waiting commands hold up nothing else.
    for request in requests[1::2]:
        daemon.notify("$/cancelRequest", id=request)
    results = [daemon.reply(request) for request in requests]
    assert [result["llmContent"] for result in results[::2]] == [f"{n}\n" for n in range(0, 200, 2)]
    assert {result["status"] for result in results[1::2]} == {"cancelled"}
    assert len({result["id"] for result in results}) == 200 and not daemon.unclaimed_replies


def test_a_command_in_the_queue_can_be_cancelled_without_running(daemon):
    for _ in range(MAX_COMMANDS):
        daemon.send("executeTool", tool="bash", arguments={"command": "sleep 600"})
    queued = daemon.send("executeTool", tool="bash", arguments={"command": "touch ran"})
    daemon.write(frame({"method": "$/cancelRequest", "params": {"id": queued}}))
    assert daemon.reply(queued)["status"] == "cancelled" and not (daemon.root / "ran").exists()


def test_the_end_of_a_background_command_is_announced_before_bash_stop_replies(daemon):
    started = daemon.tool("bash", command="sleep 600", background=True)
    daemon.tool("bash_stop", id=started["id"])
    assert [result["status"] for result in daemon.sent("toolFinished")] == ["cancelled"]


def test_the_end_of_a_background_command_is_never_announced_before_its_start(daemon):
    # A request's work-done progress ends just before its reply is sent.
    arguments = {"command": "true", "background": True}
    for token in map(str, range(30)):
        daemon.send(
            "executeTool", tool="bash", arguments=arguments, toolCallId=token, workDoneToken=token
        )
    wait_until(lambda: len(daemon.sent("toolFinished")) == 30)
    started = set()
    for message in daemon.received:
        if message["method"] == "toolFinished":
            assert message["params"]["toolCallId"] in started
        elif message["method"] == "$/progress" and message["params"]["value"]["kind"] == "end":
            started.add(message["params"]["token"])
