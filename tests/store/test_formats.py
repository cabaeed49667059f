"""Stores as each released format wrote them. These fixtures never change."""

import json
import sqlite3
import subprocess
from pathlib import Path

import pytest

from tests.support import execute, format_output, full_output, make_engine
from toolgist.store.schema import FORMAT_VERSION
from toolgist_protocol import GetResultParams, ListResultsParams, ReadOutputParams, to_wire

STORES = Path(__file__).parents[1] / "fixtures" / "stores"


def holds(actual, expected):
    """Later releases may add fields."""
    if isinstance(expected, dict):
        return all(holds(actual[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(holds, actual, expected))
    return actual == expected


def unpack(name, state):
    """Returns what the release that wrote the store read from it."""
    state.mkdir()
    subprocess.run(["tar", "-xf", STORES / f"{name}.tar.xz", "-C", state], check=True)
    return json.loads((STORES / f"{name}.json").read_text("utf-8"))


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_store_of_every_format_opens_whole(root, state, version):
    written = unpack(f"format-{version}", state)
    engine = make_engine(root, state, retentionDays=100_000)
    assert full_output(engine, format_output(engine, "new").id) == "new"

    for result in written["results"]:
        assert holds(to_wire(engine.results.get(GetResultParams(id=result["id"]))), result)
    _, failed, _, secret = (result["id"] for result in written["results"])
    numbers = "".join(f"{number}\n" for number in range(1, 60_001))
    assert full_output(engine, failed) == numbers + "\x1b[31mapp.c:3:1: error: café\x1b[0m\r\n"
    page = engine.results.read(ReadOutputParams(id=failed, offset=59_999, limit=1))
    assert page.text == "59999\n"
    assert "made-up" in full_output(engine, secret)
    assert "made-up" not in execute(engine, "read_output", id=secret).llm_content
    interrupted = engine.results.get(GetResultParams(id=written["interrupted"]))
    assert (interrupted.status, interrupted.ui_content) == ("interrupted", "halfway\n")
    assert "expired" in execute(engine, "read_output", id=written["expired"]).error
    engine.close()


@pytest.mark.parametrize(
    ("name", "first_call"),
    [("version-0.1.0", ("echo hi", "")), ("with-agents", ("make", "editor"))],
)
def test_a_store_that_a_release_wrote_is_listed_and_read_whole(state, name, first_call):
    written = unpack(name, state)
    engine = make_engine(Path(written["workspace"]), state)

    listed = engine.results.list(ListResultsParams()).results
    assert holds(to_wire(listed), written["listed"])
    stats = engine.results.stats()
    if name == "with-agents":  # What those agents would have shown is unknown.
        assert (stats.total.unmeasured_calls, stats.by_source["claude"].saved_tokens) == (2, 0)
        assert stats.total.saved_tokens == stats.by_source["editor"].saved_tokens > 0
        for savings in (written["stats"]["total"], written["stats"]["byTool"]["bash"]):
            del savings["savedPercent"]
    assert holds(to_wire(stats), written["stats"])
    assert {one.id: full_output(engine, one.id)[-60:] for one in listed} == written["outputEnds"]
    for result in written["results"]:
        assert holds(to_wire(engine.results.get(GetResultParams(id=result["id"]))), result)
    interrupted, *_, first = listed
    assert (interrupted.lines, interrupted.duration_ms > 1000) == (1, True)
    assert (first.title, first.source) == first_call and not first.own
    engine.close()


def test_an_older_store_that_cannot_be_migrated_is_still_read(state, monkeypatch):
    def refuse(_):
        raise sqlite3.OperationalError("database or disk is full")

    written = unpack("with-agents", state)
    monkeypatch.setattr("toolgist.store.index.upgrade", refuse)
    engine = make_engine(Path(written["workspace"]), state)
    assert holds(to_wire(engine.results.list(ListResultsParams()).results), written["listed"])
    assert engine.results.stats().total.unmeasured_calls == len(written["listed"])
    engine.close()
