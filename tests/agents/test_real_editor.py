"""From a real agent with toolgist installed to an editor's daemon: `make test-agents`."""

import os

import pytest

from tests.agents import big_mcp
from tests.agents.drive import drive
from tests.agents.scratch import CAUSE
from tests.support import Daemon, wait_until

pytestmark = pytest.mark.skipif(
    not os.environ.get("TOOLGIST_TEST_AGENTS"), reason="needs the agents: make test-agents"
)


def problems(daemon):
    """As last published: the row, the marked columns and the message of each."""
    published = daemon.sent("textDocument/publishDiagnostics")
    return [
        (found["range"]["start"]["line"], found["range"]["start"]["character"], found["message"])
        for found in (published[-1]["diagnostics"] if published else [])
    ]


def test_claude_codes_failure_reaches_the_editor_and_outlives_its_edit(scratch):
    allowed = ["Bash(./noisy.sh:*)", "mcp__big"]
    scratch.write(".claude/settings.json", {"permissions": {"allow": allowed}})
    server = {"command": "/usr/bin/python3", "args": [big_mcp.__file__]}
    scratch.write(".claude.json", {"mcpServers": {"big": server}})
    scratch.toolgist("install", "claude")
    scratch.set_timeout("claude", 200)
    text = "\n" * 41 + "  use(db_handle);\n"
    source = scratch.write(scratch.workspace / "src/db.c", text)

    with Daemon(scratch.workspace, scratch.state) as daemon:
        search = {"tool": "^ToolSearch$", "args": {"query": "select:mcp__big__snapshot"}}
        snapshot = {"name": "mcp__big__snapshot", "args": {"kb": 100, "about": "the cart"}}
        (got, *_), _ = drive(scratch, "claude", ["./noisy.sh 3", search, snapshot])
        entries = wait_until(
            lambda: [
                one["entry"]
                for one in daemon.sent("resultChanged")
                if one["entry"]["status"] == "failed"
            ]
        )
        entry = entries[-1]
        assert (entry["title"], entry["source"], entry["own"]) == ("./noisy.sh 3", "claude", False)
        assert problems(daemon) == [(41, 6, f"use of {CAUSE}")]
        assert CAUSE in got["text"]
        assert CAUSE in daemon.request("getResult", id=entry["id"])["llmContent"]
        whole = daemon.request("workspace/textDocumentContent", uri=entry["uri"])["text"]
        assert whole == (scratch.workspace / "noise.txt").read_text()
        assert daemon.request("textDocument/foldingRange", textDocument={"uri": entry["uri"]})

        page = daemon.request("listResults")["results"][0]
        assert (page["title"], page["kind"]) == ("mcp__big__snapshot the cart", "other")
        assert page["headline"] and (page["status"], page["own"]) == ("ok", False)

    source.write_text("#include <db.h>\n" + text)
    with Daemon(scratch.workspace, scratch.state) as daemon:
        assert wait_until(lambda: problems(daemon)) == [(42, 6, f"use of {CAUSE}")]
