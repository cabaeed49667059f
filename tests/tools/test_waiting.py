import time

import pytest

from tests.support import execute, wait_until
from toolgist_protocol import ExecuteToolParams

SERVER = "for n in 1 2 3; do until [ -e go$n ]; do sleep .05; done; echo ready $n; done; exit 4"


def test_bash_replies_when_its_output_matches(engine):
    command = r"echo starting; sleep .3; printf '\e[32mlisten'; sleep .1; printf 'ing\n'; sleep 600"
    result = execute(engine, "bash", command=command, background=True, wait_for="^listening$")
    assert result.status == "running"
    assert result.llm_content.endswith("starting\nlistening\n[toolgist: `wait_for` matched]")


def test_bash_replies_when_the_command_ends_first(engine):
    result = execute(engine, "bash", command="exit 3", background=True, wait_for="ready")
    assert result.response["exit_code"] == 3 and "before it ended" in result.llm_content


def test_a_wait_that_times_out_leaves_the_command_running(engine, root):
    started = execute(engine, "bash", command=SERVER, wait_for="ready", timeout_seconds=0.2)
    assert started.status == "running" and "nothing matched" in started.llm_content
    time.sleep(0.3)
    (root / "go1").touch()
    assert "ready 1" in execute(engine, "read_output", id=started.id, wait_for="ready").llm_content


def test_read_output_waits_for_what_the_model_has_not_been_given(engine, root):
    (root / "go1").touch()
    started = execute(engine, "bash", command=SERVER, wait_for="ready")

    def wait(pattern, **more):
        return execute(engine, "read_output", id=started.id, wait_for=pattern, **more)

    assert "nothing from line 2 on matched" in wait("ready", timeout_seconds=0.2).llm_content
    (root / "go2").touch()
    second = wait("ready").llm_content
    assert "matched line 2: ready 2" in second and "ready 1" not in second
    assert "matched line 1" in wait("ready", offset=1).llm_content
    (root / "go3").touch()
    ending = wait("never")
    assert ending.status == "failed" and ending.llm_content.startswith("exit code 4\nready 3\n")


@pytest.mark.parametrize("tool", ["bash", "read_output"])
def test_a_bad_pattern_is_named_and_nothing_runs(engine, root, tool):
    earlier = execute(engine, "bash", command="echo a")
    given = {"command": "touch ran"} if tool == "bash" else {"id": earlier.id}
    assert "`wait_for`: invalid pattern" in execute(engine, tool, wait_for="(", **given).error
    assert not (root / "ran").exists()


@pytest.mark.parametrize(("offset", "start"), [(-2, "99\n100\n"), (-500, "1\n2\n")])
def test_a_negative_offset_counts_from_the_end(engine, offset, start):
    result = execute(engine, "bash", command="seq 100")
    assert execute(engine, "read_output", id=result.id, offset=offset).llm_content.startswith(start)


def test_bash_stop_gives_the_last_lines(engine):
    started = execute(engine, "bash", command="seq 100; sleep 600", wait_for="^100$")
    lines = execute(engine, "bash_stop", id=started.id).llm_content.split("\n")
    assert lines == [f"Stopped {started.id}.", "Its last lines:", *map(str, range(91, 101))]


@pytest.mark.parametrize("session", ["", "s"])
def test_a_command_goes_to_the_background_before_its_host_gives_up(engine, root, session):
    arguments = {"command": SERVER, "session": session}
    call = engine.call(ExecuteToolParams(tool="bash", arguments=arguments))
    call.reply_by = time.monotonic() + 0.2
    started = call.run()
    assert started.status == "running" and f'read_output(id="{started.id}")' in started.llm_content
    for number in (1, 2, 3):
        (root / f"go{number}").touch()
    wait_until(call.ended.is_set)
    assert execute(engine, "read_output", id=started.id).response["exit_code"] == 4
