"""Stores as each released format wrote them. These fixtures never change."""

import json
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


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_store_of_every_format_opens_whole(root, state, version):
    state.mkdir()
    subprocess.run(["tar", "-xf", STORES / f"format-{version}.tar.xz", "-C", state], check=True)
    written = json.loads((STORES / f"format-{version}.json").read_text())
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


def test_a_store_that_the_first_release_wrote_is_listed_and_read_whole(state):
    state.mkdir()
    subprocess.run(["tar", "-xf", STORES / "version-0.1.0.tar.xz", "-C", state], check=True)
    written = json.loads((STORES / "version-0.1.0.json").read_text("utf-8"))
    engine = make_engine(Path(written["workspace"]), state)

    listed = engine.results.list(ListResultsParams()).results
    assert holds(to_wire(listed), written["listed"])
    assert holds(to_wire(engine.results.stats()), written["stats"])
    assert {one.id: full_output(engine, one.id)[-60:] for one in listed} == written["outputEnds"]
    for result in written["results"]:
        assert holds(to_wire(engine.results.get(GetResultParams(id=result["id"]))), result)
    interrupted, *_, first = listed
    assert (interrupted.lines, interrupted.duration_ms > 1000) == (1, True)
    assert (first.title, first.source, first.own) == ("echo hi", "", False)
    engine.close()
