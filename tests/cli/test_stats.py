import json
import time

from tests.agent_results import agent_result, build_log
from tests.support import execute, format_output
from toolgist_protocol import to_wire


def test_the_report_has_rows_by_agent_tool_and_day_and_shows_a_loss(engine, toolgist):
    result = agent_result(engine, "make", build_log(3000, 1500), shown=400, code=2)
    used = result.metadata.tokens.llm
    used += execute(engine, "read_output", id=result.id, limit=30).metadata.tokens.llm
    engine.source = "codex"
    format_output(engine, "1234", tool="a_tool")
    report = toolgist("stats", text=True).stdout
    rows = [line.split() for line in report.split("\n")]
    figures = ["100", str(used), str(100 - used), f"{100 - used}.0%"]
    assert used > 100 and "\x1b" not in report
    for name, calls in [("claude", 1), ("bash", 1), (time.strftime("%Y-%m-%d"), 2), ("total", 2)]:
        assert [name, str(calls), *figures] in rows
    assert ["codex", "1", "-", "-", "-", "-"] in rows
    assert "in no saving: 1 result stored without that figure" in report
    assert report.endswith(
        "Summarized: 1 of 2 results\n"
        "  1 held a failure that the agent's own cut would have lost\n"
        "  1 had to be read back\n"
        "\n"
        "Most often read back:\n"
        "  1 of 1  make\n"
    )
    assert json.loads(toolgist("stats", "--json").stdout) == to_wire(engine.results.stats())


def test_since_leaves_out_earlier_results(engine, toolgist, monkeypatch):
    earlier = time.time() - 3 * 86400
    with monkeypatch.context() as clock:
        clock.setattr(time, "time", lambda: earlier)
        execute(engine, "read_output", id=format_output(engine, "old", "make").id)
    format_output(engine, "new")
    that_day = time.strftime("%Y-%m-%d", time.localtime(earlier))
    for since, calls in [("12h", 1), ("yesterday", 1), ("1w", 2), (that_day, 2)]:
        stats = json.loads(toolgist("stats", "--json", "--since", since).stdout)
        counts = (stats["total"]["calls"], len(stats["byDay"]), len(stats["mostRecalled"]))
        assert counts == (calls, calls, calls - 1)
    assert b"--since takes" in toolgist("stats", "--since", "soon").stderr


def test_an_empty_store_says_so(toolgist):
    assert toolgist("stats").stdout.startswith(b"No calls yet")


def test_a_store_that_cannot_be_used_is_an_error(state, toolgist):
    state.write_text("not a folder")
    ran = toolgist("stats", text=True)
    assert (ran.returncode, "the store cannot be used" in ran.stderr) == (1, True)
