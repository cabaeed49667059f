import json
import os
import subprocess

from tests.support import TOOLGIST, execute, format_output
from toolgist_protocol import to_wire


def stats(state, *flags):
    environment = {**os.environ, "TOOLGIST_STATE_DIR": str(state)}
    command = [*TOOLGIST, "stats", *flags]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_the_table_has_the_largest_tool_first_then_the_total_and_the_recalls(engine, state):
    format_output(engine, "1234", tool="a_tool")
    result = format_output(engine, "x" * 399 + "\n", "make")
    execute(engine, "read_output", id=result.id)
    assert stats(state).stdout == (
        "tool    calls  full tokens  sent  recalled    saved\n"
        "bash        1          100   100       100  -100.0%\n"
        "a_tool      1            1     1         0     0.0%\n"
        "total       2          101   101       100   -99.0%\n"
        "\n"
        "Summaries most often followed by read_output:\n"
        "  1 of 1  make\n"
    )
    assert json.loads(stats(state, "--json").stdout) == to_wire(engine.results.stats())


def test_an_empty_store_says_so(state):
    assert stats(state).stdout.startswith("No calls yet")


def test_a_store_that_cannot_be_used_is_an_error(state):
    state.write_text("not a folder")
    ran = stats(state)
    assert (ran.returncode, "the store cannot be used" in ran.stderr) == (1, True)
