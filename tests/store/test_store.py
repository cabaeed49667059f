import os
import re
import shutil
import sqlite3
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from tests.support import (
    TOOLGIST,
    Daemon,
    RpcError,
    execute,
    format_output,
    full_output,
    make_engine,
)
from toolgist.engine import recording
from toolgist.store import store
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist_protocol import GetResultParams, ListResultsParams

SEQUENCE = "".join(f"{number}\n" for number in range(1, 10_000))
FAILING = "seq 50000; echo 'error: no such table'; seq 50000; exit 3"


def check_true_but_unkept(result, reason):
    assert result.startswith("exit code 3\n") and "error: no such table" in result
    assert "could not be kept" in result and reason in result and "read_output" not in result


def test_a_result_reads_back_the_same_after_a_restart(root, state):
    with Daemon(root, state) as daemon:
        result = daemon.tool("bash", command="seq 9999")
    with Daemon(root, state) as daemon:
        assert daemon.tool("bash", command="echo other")["id"] != result["id"]
        assert daemon.request("readOutput", id=result["id"])["text"] == SEQUENCE
        assert daemon.request("getResult", id=result["id"]) == result


def test_everything_stored_is_private(engine, state):
    execute(engine, "bash", command="echo hi")
    assert {stat.S_IMODE(path.stat().st_mode) & 0o77 for path in [state, *state.rglob("*")]} == {0}


def test_an_id_is_not_reused_even_if_it_is_drawn_again(engine, monkeypatch):
    first = format_output(engine, "first")
    monkeypatch.setattr(recording, "new_id", lambda: first.id)
    assert format_output(engine, "second").id != first.id
    assert full_output(engine, first.id) == "first"


def test_only_this_workspaces_results_are_listed(engine, state, tmp_path):
    other = make_engine(tmp_path, state)
    mine, theirs = format_output(engine, "mine"), format_output(other, "theirs")
    other.close()
    assert [item.id for item in engine.results.list(ListResultsParams()).results] == [mine.id]
    assert full_output(engine, theirs.id) == "theirs"


def test_the_quota_expires_the_oldest_and_never_the_newest(root, state):
    engine = make_engine(root, state, maxStoreBytes=120_000)
    ids = [format_output(engine, SEQUENCE).id for _ in range(4)]
    assert sorted(os.listdir(state / "outputs")) == sorted(ids[2:])
    assert "expired" in execute(engine, "read_output", id=ids[0]).error
    larger_than_the_quota = format_output(engine, SEQUENCE * 5)
    assert full_output(engine, larger_than_the_quota.id) == SEQUENCE * 5
    engine.close()


def test_results_expire_after_the_retention_period(engine, monkeypatch):
    now = time.time()
    old = format_output(engine, "old")
    monkeypatch.setattr(time, "time", lambda: now + 29 * 86400)
    recent = format_output(engine, "recent")
    assert full_output(engine, old.id) == "old"
    monkeypatch.setattr(time, "time", lambda: now + 31 * 86400)
    format_output(engine, "new")
    with pytest.raises(UnknownResultError, match="expired"):
        engine.results.get(GetResultParams(id=old.id))
    assert full_output(engine, recent.id) == "recent"


def test_a_state_folder_that_cannot_be_written_costs_only_the_keeping(root, tmp_path):
    (tmp_path / "file").touch()
    engine = make_engine(root, tmp_path / "file" / "state")
    check_true_but_unkept(execute(engine, "bash", command=FAILING).llm_content, "Not a directory")
    engine.close()


@pytest.mark.parametrize("limit_kib", [0, 200])
def test_a_full_disk_costs_only_the_keeping(root, state, limit_kib):
    command = ["bash", "-c", f'ulimit -f {limit_kib}; exec "$@"', "-", *TOOLGIST, "serve"]
    with Daemon(root, state, command=command, stderr=subprocess.DEVNULL) as daemon:
        for _ in range(12):  # The index fills up too.
            check_true_but_unkept(daemon.tool("bash", command=FAILING)["llmContent"], "")


def test_an_output_that_fills_the_disk_is_removed_at_once_and_listed_as_answered(root, state):
    command = ["bash", "-c", 'ulimit -f 400; exec "$@"', "-", *TOOLGIST, "serve"]
    freed = f'seq 200000; while [ -n "$(ls {state}/outputs)" ]; do sleep .02; done'
    with Daemon(root, state, command=command, stderr=subprocess.DEVNULL) as daemon:
        result = daemon.tool("bash", command=f"{freed}; {FAILING}")
        check_true_but_unkept(result["llmContent"], "too large")
        assert result["metadata"]["lines"] == 300_001
    with Daemon(root, state) as daemon:
        assert [entry["status"] for entry in daemon.request("listResults")["results"]] == ["failed"]
        assert daemon.request("getResult", id=result["id"]) == result
        assert "could not be kept" in daemon.request("readOutput", id=result["id"])["text"]


@pytest.mark.parametrize("refusals", [1, 2])
def test_an_output_that_leaves_no_room_for_its_row_gives_way(
    engine, root, state, monkeypatch, refusals
):
    change, left = engine.store.index.change, [refusals]

    def full(sql, values):
        if "UPDATE" in sql and left[0]:
            left[0] -= 1
            raise StoreError("database or disk is full")
        return change(sql, values)

    monkeypatch.setattr(engine.store.index, "change", full)
    result = execute(engine, "bash", command=FAILING)
    check_true_but_unkept(result.llm_content, "disk is full")
    assert os.listdir(state / "outputs") == []
    assert engine.results.list(ListResultsParams()).results[0].status == "failed"
    engine.close()
    later = make_engine(root, state)
    assert later.results.get(GetResultParams(id=result.id)) == result
    later.close()


def test_no_statement_needs_more_than_sqlite_3_34():
    newer = re.compile(
        r"RETURNING|STRICT|MATERIALIZED|DROP COLUMN|(RIGHT|FULL) JOIN|->>|json_\w+\("
    )
    code = [path.read_text() for path in Path(store.__file__).parent.glob("*.py")]
    lines = (line for text in code for line in text.splitlines() if "3.34" not in line)
    assert list(filter(newer.search, lines)) == []


def test_a_store_from_a_newer_version_is_left_alone(engine, root, state):
    result = format_output(engine, "kept")
    engine.close()
    with sqlite3.connect(state / "index.sqlite") as connection:
        connection.execute("PRAGMA user_version = 99")
    connection.close()
    before = (state / "index.sqlite").read_bytes()
    engine = make_engine(root, state)
    check_true_but_unkept(execute(engine, "bash", command=FAILING).llm_content, "newer toolgist")
    with pytest.raises(StoreError, match="format 99"):
        full_output(engine, result.id)
    engine.close()
    assert (state / "index.sqlite").read_bytes() == before


@pytest.mark.parametrize("intact_bytes", [0, 4096])
def test_a_damaged_index_is_set_aside_and_outputs_stay_readable(engine, root, state, intact_bytes):
    earlier = format_output(engine, SEQUENCE)
    engine.close()
    index = (state / "index.sqlite").read_bytes()
    damaged = index[:intact_bytes] + b"\xa5" * (len(index) - intact_bytes)
    (state / "index.sqlite").write_bytes(damaged)

    engine = make_engine(root, state)
    result = execute(engine, "bash", command="echo hi")
    (aside,) = state.glob("damaged-*.sqlite")
    assert aside.read_bytes() == damaged and aside.name in result.llm_content
    assert (full_output(engine, result.id), full_output(engine, earlier.id)) == ("hi\n", SEQUENCE)
    engine.close()


def test_a_deleted_state_folder_is_made_again(engine, state):
    format_output(engine, "before")
    shutil.rmtree(state)
    assert full_output(engine, format_output(engine, "after").id) == "after"


def test_an_output_file_that_was_cut_short_is_an_error_not_a_shorter_output(engine, state):
    result = format_output(engine, SEQUENCE)
    os.truncate(state / "outputs" / result.id, 100)
    assert "shorter" in execute(engine, "read_output", id=result.id).error


def test_four_daemons_and_the_command_line_share_one_store(root, state):
    quota = 600_000

    def serve(name):
        with Daemon(root, state, settings={"maxStoreBytes": quota}) as daemon:
            ids = []
            for number in range(25):
                result = daemon.tool("bash", command=f"seq 5000; echo {name}{number}")
                assert "could not be" not in result["llmContent"]
                try:
                    text = daemon.request("readOutput", id=result["id"], offset=5001)["text"]
                    assert text == f"{name}{number}\n"
                except RpcError as error:
                    assert "expired" in str(error)
                ids.append(result["id"])
            return ids

    def command_line(_):
        environment = {**os.environ, "TOOLGIST_STATE_DIR": str(state)}
        command = [*TOOLGIST, "run", "--set", f"maxStoreBytes={quota}", "--", "seq", "5000"]
        return subprocess.run(command, env=environment, capture_output=True, check=True).stderr

    with ThreadPoolExecutor(5) as pool:
        served, complaints = pool.map(serve, "abcd"), pool.map(command_line, range(5))
        assert len({result_id for ids in served for result_id in ids}) == 100
        assert set(complaints) == {b""}
    assert 0 < sum(path.stat().st_size for path in (state / "outputs").iterdir()) <= quota
    assert not list(state.glob("damaged-*"))


def test_a_command_that_deletes_the_store_still_gets_its_verdict_and_last_lines(engine, state):
    command = (
        f"seq 9999; until [ -s {state}/outputs/* ]; do :; done; rm -r {state}; echo last; exit 3"
    )
    text = execute(engine, "bash", command=command).llm_content
    assert text.startswith("exit code 3\n") and "\nlast\n" in text and "could not be kept" in text


def test_a_command_that_deletes_the_store_is_still_summarized_from_all_its_output(engine, state):
    delete = f"until [ -s {state}/outputs/* ]; do :; done; rm -r {state}"
    result = execute(engine, "bash", command=f"echo first; {delete}; {FAILING}")
    check_true_but_unkept(result.llm_content, "deleted")
    assert result.metadata.lines == 100_002


def test_an_output_that_was_not_all_kept_does_not_read_back_as_if_whole(engine, state):
    delete = f"until [ -s {state}/outputs/* ]; do :; done; rm {state}/outputs/*"
    result = execute(engine, "bash", command=f"echo first; {delete}")
    assert "could not be kept" in execute(engine, "read_output", id=result.id).llm_content


def test_without_a_store_no_page_names_read_output_and_silence_needs_no_note(root, tmp_path):
    (tmp_path / "file").touch()
    engine = make_engine(root, tmp_path / "file" / "state")
    (root / "numbers").write_text(SEQUENCE)
    page = execute(engine, "file_read", path="numbers", offset=2).llm_content
    assert "could not be stored" in page and "read_output" not in page
    assert execute(engine, "bash", command="true").llm_content == "(no output)"
    started = execute(engine, "bash", command="true", background=True).llm_content
    assert "bash_stop" in started and "read_output" not in started


def test_a_run_that_is_only_beginning_is_not_taken_for_an_interrupted_one(engine, monkeypatch):
    make_spool, listed = store.Spool, []

    def list_meanwhile(*arguments):
        listed.append(pool.submit(engine.results.list, ListResultsParams()))
        wait(listed, timeout=0.2)  # It cannot end before the run is live.
        return make_spool(*arguments)

    monkeypatch.setattr(store, "Spool", list_meanwhile)
    with ThreadPoolExecutor() as pool:
        execute(engine, "bash", command="true")
    assert listed[0].result().results[0].status in ("running", "ok")


def test_a_hosts_running_result_is_not_taken_for_an_interrupted_one(engine):
    result = format_output(engine, "so far", status="running")
    (entry,) = engine.results.list(ListResultsParams()).results
    assert (entry.status, full_output(engine, result.id)) == ("running", "so far")


def test_without_a_store_the_unread_middle_of_a_large_output_is_stated(root, tmp_path):
    (tmp_path / "file").touch()
    engine = make_engine(root, tmp_path / "file" / "state")
    text = execute(engine, "bash", command="seq 2000000").llm_content
    assert "\n2000000\n" in text and "bytes in the middle were not kept" in text
    engine.close()
