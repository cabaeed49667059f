import pytest

from tests.agent_results import agent_result, build_log, numbered
from tests.support import execute, format_output, make_engine
from toolgist_protocol import RecalledCommand, Savings

LONG = "a line of output\n" * 2000


def test_an_empty_store_has_saved_nothing(engine):
    stats = engine.results.stats()
    nothing = Savings(calls=0, ui_tokens=0, llm_tokens=0, recall_tokens=0, saved_percent=0)
    assert (stats.total, stats.by_tool, stats.most_recalled) == (nothing, {}, [])


def test_savings_are_net_of_read_output_and_a_tools_names_count_as_one(engine):
    results = [format_output(engine, LONG, tool=name) for name in ("bash", "execute_bash")]
    other = format_output(engine, "1234", tool="other")
    recalled = execute(engine, "read_output", id=results[0].id).metadata.tokens.llm
    full, sent = len(LONG) // 2, sum(result.metadata.tokens.llm for result in results)
    stats = engine.results.stats()
    assert stats.by_tool.keys() == {"bash", "other"}
    assert stats.by_tool["bash"] == Savings(
        calls=2,
        ui_tokens=full,
        llm_tokens=sent,
        recall_tokens=recalled,
        saved_percent=round(100 * (full - sent - recalled) / full, 1),
        baseline_tokens=full,
        saved_tokens=full - sent - recalled,
        summarized=2,
        recalled=1,
    )
    assert (stats.total.calls, stats.total.ui_tokens) == (3, full + other.metadata.tokens.ui)


def test_reading_more_than_was_saved_shows_as_a_loss(engine):
    execute(engine, "read_output", id=format_output(engine, "x" * 400).id)
    assert engine.results.stats().total.saved_percent == -100


def test_expired_results_and_other_workspaces_still_count(engine, tmp_path, state):
    format_output(engine, LONG)
    small = make_engine(tmp_path, state, maxStoreBytes=1)
    format_output(small, LONG)
    assert small.store.newest(engine.folders, 9) == []
    assert small.results.stats().total.ui_tokens == len(LONG) // 2
    small.close()


def test_commands_are_ranked_by_how_many_of_their_runs_were_recalled(engine):
    for command, recalls in [("make", 3), ("make", 0), ("tox", 1), ("tox", 1), ("ls", 0)]:
        result = format_output(engine, LONG, command)
        for _ in range(recalls):
            execute(engine, "read_output", id=result.id)
    background = execute(engine, "bash", command="echo up", background=True)
    execute(engine, "read_output", id=background.id)
    assert engine.results.stats().most_recalled == [
        RecalledCommand(command="tox", calls=2, recalled=2),
        RecalledCommand(command="make", calls=2, recalled=1),
    ]


def test_commands_are_masked(root, state, monkeypatch):
    monkeypatch.setenv("DEMO_API_KEY", "made-up-value-81723")
    engine = make_engine(root, state)
    result = format_output(engine, LONG, "deploy made-up-value-81723\n--now")
    execute(engine, "read_output", id=result.id)
    assert engine.results.stats().most_recalled[0].command == "deploy [toolgist: masked] --now"
    engine.close()


def test_an_agents_result_counts_against_what_the_agent_would_have_shown(engine):
    result = agent_result(engine, "seq 200000", numbered(200_000), shown=2400)
    savings = engine.results.stats().by_source["claude"]
    assert (savings.ui_tokens, savings.baseline_tokens) == (result.metadata.tokens.ui, 600)
    assert savings.saved_tokens == 600 - result.metadata.tokens.llm > 0
    read = execute(engine, "read_output", id=result.id).metadata.tokens.llm
    total = engine.results.stats().total
    assert total.saved_tokens == savings.saved_tokens - read < 0
    assert total.saved_percent == round(total.saved_tokens / 6, 1)
    assert (total.summarized, total.recalled) == (1, 1)


@pytest.mark.parametrize("shown", [None, 400])
def test_a_result_that_passed_saves_nothing_and_loses_nothing(engine, shown):
    agent_result(engine, "make", numbered(900), shown=shown, code=2, budget=None)
    total = engine.results.stats().total
    assert (total.saved_tokens, total.summarized, total.unmeasured_calls) == (0, 0, 0)
    assert total.baseline_tokens == total.llm_tokens > 0


def test_reading_an_output_back_with_a_command_counts_against_it(engine, state):
    result = agent_result(engine, "seq 9000", numbered(9000), shown=2400)
    before = engine.results.stats().total.saved_tokens
    agent_result(engine, f"head -c 400 {state}/outputs/{result.id}", "x" * 400, budget=None)
    total = engine.results.stats().total
    assert (total.saved_tokens, total.recalled) == (before - 100, 1)


def test_an_agents_result_without_the_figure_is_counted_apart(engine):
    engine.source = "codex"
    execute(engine, "read_output", id=format_output(engine, LONG).id)
    total = engine.results.stats().total
    assert (total.calls, total.unmeasured_calls, total.saved_tokens) == (1, 1, 0)


def test_rescues_and_sources_outlive_their_results(root, state):
    engine = make_engine(root, state, maxStoreBytes=1)
    agent_result(engine, "make", build_log(3000, 1500), shown=2400, code=2)
    agent_result(engine, "make", build_log(3000, 2), shown=2400, code=2, agent="codex")
    format_output(engine, "the newest")
    by_source = engine.results.stats().by_source
    assert (by_source["claude"].rescued, by_source["codex"].rescued) == (1, 0)
    assert len(engine.results.newest(9)) == 1
    engine.close()


@pytest.mark.parametrize("shown", [None, 2400])
def test_a_failure_that_the_agent_would_have_shown_in_colour_is_no_rescue(engine, shown):
    log = build_log(3000, 2).replace("'total'", "'\x1b[1mtotal\x1b[0m'")
    agent_result(engine, "make", log, shown=shown, code=2)
    total = engine.results.stats().total
    assert (total.summarized, total.rescued) == (1, 0)
