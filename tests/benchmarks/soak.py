"""21,000 calls of every kind: memory, descriptors and processes must stay flat."""

import itertools
import os
import sys

from tests.benchmarks.harness import fresh_daemon, report, run, scratch, status_of

CALLS, WARM_UP = 21_000, 2_100
"""Each is a whole number of rounds of 15 calls."""
MAX_GROWTH = 1.1
KEPT_PROBLEMS = 1000


def fill_problems(daemon):
    """The daemon keeps the newest problems, and that list's growth to its limit is no leak."""
    daemon.tool("file_write", path="a.py", content="pass\n")
    for n in range(KEPT_PROBLEMS):
        daemon.tool("bash", command=f"seq {n % 900}; echo 'a.py:1: error: old {n}'; exit 1")
        daemon.received.clear()


def mixed_calls(daemon):
    for n in itertools.count():
        failed = daemon.tool("bash", command=f"seq {n % 900}; echo 'a.py:1: error: no {n}'; exit 1")
        yield failed
        yield daemon.tool("read_output", id=failed["id"], pattern=f"{n}")
        yield daemon.tool("file_write", path="a.py", content=f"def f{n}():\n    pass\n", force=True)
        yield daemon.tool("file_edit", path="a.py", old_string="pass", new_string="return")
        yield daemon.tool("grep", pattern=f"f{n}")
        yield daemon.tool("code_index", path="a.py")
        yield daemon.request("formatResult", tool=f"tool{n}", output="line\n" * 600)
        yield daemon.tool("bash", command="true", background=True)
        slow = daemon.send("executeTool", tool="bash", arguments={"command": "sleep 60"})
        daemon.notify("$/cancelRequest", id=slow)
        yield daemon.reply(slow)
        yield daemon.tool("bash", command=f"a={n}; seq 9 | tail -1; true &", session="kept")
        yield daemon.tool("bash", command="sleep 60 & exit 1", session=f"brief{n}")
        terminal = daemon.tool("bash", command="echo '>'; cat", terminal=True, wait_for=">")
        yield terminal
        yield daemon.tool("bash_input", id=terminal["id"], text="a\n", wait_for="a")
        ending = ("bash_input", {"text": "^D"}) if n % 2 else ("bash_stop", {})
        yield daemon.tool(ending[0], id=terminal["id"], **ending[1])
        daemon.notify("workspace/didChangeConfiguration", settings={"mode": "summary"})
        yield daemon.tool("no_such_tool")
        daemon.received.clear()


def usage(daemon):
    """Taken at the end of a round, when no terminal is open."""
    daemon.tool("bash", command="sleep 1")
    pid = daemon.process.pid
    return {
        "resident memory": status_of(daemon, "VmRSS"),
        "descriptors": len(os.listdir(f"/proc/{pid}/fd")),
        "processes": 1 + len(run("pgrep", "-P", str(pid)).stdout.split()),
    }


def measure():
    with scratch() as root, fresh_daemon(root, maxStoreBytes=20_000_000) as daemon:
        fill_problems(daemon)
        calls = mixed_calls(daemon)
        assert sum(1 for _ in itertools.islice(calls, WARM_UP)) == WARM_UP
        before = usage(daemon)
        assert all("id" in result for result in itertools.islice(calls, CALLS - WARM_UP))
        return [
            (
                f"{name} after {CALLS} calls / after {WARM_UP}",
                amount / before[name],
                f"{MAX_GROWTH}",
            )
            for name, amount in usage(daemon).items()
        ]


if __name__ == "__main__":
    rows = measure()
    report(rows)
    sys.exit(any(growth > MAX_GROWTH for _, growth, _ in rows))
