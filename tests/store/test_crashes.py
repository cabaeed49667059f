"""SIGKILL at random moments. `make soak` does it 200 times; the suite, a few."""

import contextlib
import os
import random
import threading

from tests.support import Daemon, execute, full_output, is_running, make_engine, wait_until
from toolgist_protocol import GetResultParams, ListResultsParams, to_wire

KILLS = int(os.environ.get("TOOLGIST_KILLS", "6"))
VERSIONS = [letter * 300_000 + "\n" for letter in "AB"]


def work_until_killed(daemon, dice, replied):
    with contextlib.suppress(EOFError, OSError):
        while True:
            count = dice.randrange(1, 30_000)
            arguments = {"path": "file.txt", "content": dice.choice(VERSIONS), "force": True}
            write = daemon.send("executeTool", tool="file_write", arguments=arguments)
            replied.append((daemon.tool("bash", command=f"seq {count}"), count))
            assert daemon.reply(write)["status"] == "ok"


def test_what_was_replied_to_survives_and_no_file_is_half_written(root, state):
    dice, replied = random.Random(7), []
    (root / "file.txt").write_text(VERSIONS[0])
    for _ in range(KILLS):
        with Daemon(root, state) as daemon:
            replied.append((daemon.tool("bash", command="seq 3"), 3))
            threading.Timer(dice.uniform(0, 0.4), daemon.process.kill).start()
            work_until_killed(daemon, random.Random(dice.random()), replied)
        assert (root / "file.txt").read_text() in VERSIONS

    engine = make_engine(root, state)
    for result, count in replied:
        assert full_output(engine, result["id"]) == "".join(f"{n + 1}\n" for n in range(count))
        again = engine.results.get(GetResultParams(id=result["id"]))
        assert to_wire(again) == result
    listed = engine.results.list(ListResultsParams(limit=10**6)).results
    assert {entry.status for entry in listed} <= {"ok", "interrupted"}
    assert not list(state.glob("damaged-*"))
    engine.close()


def test_a_run_is_running_while_its_daemon_lives_and_interrupted_after(daemon, engine, root, state):
    command = "sleep 0.2; echo $$ > pid; echo halfway; exec sleep 600"
    wanted = GetResultParams(id=daemon.tool("bash", command=command, background=True)["id"])
    wait_until(lambda: full_output(engine, wanted.id))
    assert engine.results.get(wanted).status == "running"

    (owner,) = (state / "owners").iterdir()
    started_at = engine.store.record(wanted.id).started_at
    wait_until(lambda: owner.stat().st_mtime > started_at + 0.9)  # Well after its last output.
    daemon.process.kill()
    daemon.process.wait()
    wait_until(lambda: not is_running(int((root / "pid").read_text())))
    result = engine.results.get(wanted)
    assert (result.status, result.success) == ("interrupted", False)
    assert result.llm_content == "interrupted before it ended\nhalfway\n"
    execute(engine, "bash", command="true")  # This removes the dead process's file.
    entry = engine.results.list(ListResultsParams()).results[-1]
    assert entry.duration_ms == result.metadata.duration_ms >= 900
    assert (entry.lines, entry.headline) == (1, result.error)
