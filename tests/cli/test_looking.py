"""`list`, `show`, `config` and `help`."""

import json
import re
import subprocess
import sys

import pytest

from tests.agent_results import agent_result, begin, build_log, numbered
from tests.support import TOOLGIST, make_engine
from toolgist.engine.hosted import Host
from toolgist.store.errors import UnknownResultError
from toolgist_protocol import FormatResultParams


def test_list_has_the_newest_first_and_filters(engine, toolgist, tmp_path, state):
    elsewhere = make_engine(tmp_path / "other", state)
    agent_result(elsewhere, "pwd", "/\n")
    elsewhere.close()
    failed = agent_result(engine, "make", build_log(3000, 1500), shown=2400, code=2)
    agent_result(engine, "echo \u202ehi", "hi\n", budget=None, agent="codex")
    running = begin(engine, "serve")
    running.write("starting\nlistening\n")

    rows = [re.split("  +", line) for line in toolgist("list", text=True).stdout.splitlines()]
    assert [row[2:6] for row in rows] == [
        ["agent", "command", "verdict", "got"],
        ["claude", "serve", "running", "-"],
        ["codex", "echo \ufffdhi", "ok", "all"],
        ["claude", "make", "exit 2", "<1%"],
    ]
    assert (rows[1][6], rows[3][0], rows[3][6]) == ("listening", failed.id, failed.message.content)

    def titles(*flags):
        listed = json.loads(toolgist("list", "--json", *flags).stdout)["results"]
        return [entry["title"].split()[0] for entry in listed]

    assert titles("--failed", "-n", "1") == ["make"]
    assert titles("--agent", "Claude", "--all") == ["serve", "make", "pwd"]
    assert titles("-n", "2") == ["serve", "echo"]
    assert b"no such results in this folder" in toolgist("list", "--agent", "pi").stderr


def test_show_gives_what_the_model_got_and_why(engine, toolgist):
    result = agent_result(engine, "make", build_log(3000, 1500), shown=2400, code=2)
    assert toolgist("show", "last", "--model", text=True).stdout == result.llm_content
    explained = toolgist("show", result.id[:5], "--explain", text=True).stdout
    assert re.search(r"1500 .* kept \| app.c:2:5", explained) and "dropped by" in explained

    agent_result(engine, "make", "\x1b[31mfailed\n", code=2, budget=None)
    ran = toolgist("show", "last", "--model")
    assert (ran.stdout, ran.stderr) == (b"\x1b[31mfailed\n", b"")
    agent_result(engine, "seq 900", numbered(900), shown=400, budget=None)
    assert b"claude cut this output itself" in toolgist("show", "last", "--model").stderr


def test_show_takes_lines_as_summaries_print_them_and_context(engine, toolgist):
    agent_result(engine, "seq 9000", numbered(9000))
    for lines in ("88-89", "[…88-89]"):
        assert toolgist("show", "last", "--lines", lines).stdout == b"line 88\nline 89\n"
    ran = toolgist("show", "last", "--grep", "^line (1|3|9000)$", "-C", "1", text=True)
    assert (
        ran.stdout == "1:line 1\n2-line 2\n3:line 3\n4-line 4\n--\n8999-line 8999\n9000:line 9000\n"
    )


def test_an_ambiguous_start_of_an_id_is_refused(engine):
    for result_id in ("abcdaaaa", "abcdaaaaaa", "abcdbbbb"):
        engine.format(FormatResultParams(tool="bash", output="x"), host=Host(result_id=result_id))
    assert [engine.results.find(name).id for name in ("ABCDB", "abcdaaaa")] == [
        "abcdbbbb",
        "abcdaaaa",
    ]
    with pytest.raises(UnknownResultError, match="several ids start with 'abc', such as abcdaaaa,"):
        engine.results.find("abc")


def test_config_says_where_each_setting_came_from(toolgist, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (file := tmp_path / "toolgist" / "config.toml").parent.mkdir()
    file.write_text(
        'sandboxNetwork = false\nmaskSecrets = 7\nmode = "plain"\n[limits]\nBash = 900\n'
    )
    ran = toolgist("config", "--mode", "brief", "--profile", "roomy", text=True)
    rows = {line.split()[0]: line.split()[1:] for line in ran.stdout.splitlines() if line}
    assert str(file) in ran.stdout and "maskSecrets" in ran.stderr
    assert rows["sandboxNetwork"] == ["file", "false"]
    assert rows["limits.bash"] == ["file", "900"]
    assert rows["mode"] == ["flag", '"brief"']
    assert rows["maskSecrets"] == ["default", "true"]
    assert rows["hardCap"] == ["default", "24000"]
    report = json.loads(toolgist("config", "--json").stdout)
    assert report["settings"]["mode"] == {"value": "plain", "from": "file"}


def test_help_is_a_command_too(toolgist):
    assert toolgist("help").stdout == toolgist("--help").stdout
    assert toolgist("help", "show").stdout.startswith(b"usage: toolgist show")


@pytest.mark.parametrize("words", [["list"], ["stats"], ["config"], ["show", "last"]])
def test_only_watch_loads_its_libraries(root, words):
    command = [sys.executable, "-X", "importtime", *TOOLGIST[1:], *words]
    report = subprocess.run(command, cwd=root, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.split("\n")}
    assert "toolgist.engine" in imported and not imported & {"textual", "rich", "toolgist.watch"}


def test_watch_needs_a_terminal(toolgist):
    ran = toolgist("watch", text=True)
    assert ran.returncode == 2 and "needs a terminal" in ran.stderr
