import time

import pytest

from tests.support import execute, format_output, full_output, make_engine, wait_until


def test_old_results_expire_with_no_new_one_but_not_those_of_the_last_hour(
    root, state, monkeypatch
):
    writer, now = make_engine(root, state), time.time()
    with monkeypatch.context() as earlier:
        earlier.setattr(time, "time", lambda: now - 7200)
        old = format_output(writer, "old")
    recent = format_output(writer, "recent")
    writer.close()

    idle = make_engine(root, state, retentionDays=0, maxStoreBytes=1)
    monkeypatch.setattr("toolgist.engine.engine.FIRST_SWEEP_SECONDS", 0)
    with idle.sweeping():
        wait_until(lambda: len(idle.store.newest(idle.folders, 9)) < 2)
    assert not (state / "outputs" / old.id).exists()
    assert full_output(idle, recent.id) == "recent"
    assert "expired" in execute(idle, "read_output", id=old.id).error
    idle.close()


def test_a_sweep_makes_no_store(engine, state):
    engine.store.sweep(30)
    assert not state.exists()


@pytest.mark.parametrize("days_ahead", [2, 4000])
def test_a_result_dated_in_the_future_shields_no_other(engine, monkeypatch, days_ahead):
    now, ids = time.time(), []
    for days in (days_ahead, -40, 0):
        with monkeypatch.context() as clock:
            clock.setattr(time, "time", lambda days=days: now + days * 86400)
            ids.append(format_output(engine, "output").id)
    assert [record.id for record in engine.results.newest(9)] == [ids[2], ids[0]]
