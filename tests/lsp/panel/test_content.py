import sys

import pytest

from tests.support import Daemon, RpcError, wait_until

REFRESH = "workspace/textDocumentContent/refresh"
FEATURES = ["foldingRange", "documentSymbol", "documentLink", "semanticTokens/full", "definition"]
GATED = "echo one; until [ -e {0}1 ]; do sleep .02; done; printf '\\033[31mtwo\\033[0m\\n'"
GATED += "; until [ -e {0}2 ]; do sleep .02; done"


def refreshes(client, uri):
    return sum(params["uri"] == uri for params in client.sent(REFRESH))


def test_the_text_is_clean_and_unmasked(client):
    secret = "ghp_" + "a1B2" * 9
    result = client.result_of(f"\x1b[31mred\x1b[0m\r\n1%\r100%\n{secret}")
    assert client.text(result["uri"]) == f"red\n100%\n{secret}"


def test_an_address_that_the_editor_respelled_still_opens(client):
    result = client.result_of("a\nb\nc\n")
    assert client.text(f"toolgist://RESULT/{result['id'].upper()}/x.log?a%3Db") == "a\nb\nc\n"
    assert client.text(f"toolgist://result/{result['id']}/x.lines-2-9.log") == "b\nc\n"


@pytest.mark.parametrize("uri", ["toolgist://result/aaaaaaaa/x.log", "file:///a.py", "toolgist:"])
def test_other_documents_have_no_content_and_no_features(client, uri):
    with pytest.raises(RpcError) as raised:
        client.text(uri)
    assert raised.value.code == -32602
    position = {"line": 0, "character": 0}
    assert [client.ask(feature, uri, position=position) for feature in FEATURES] == [None] * 5


def test_an_empty_output_has_empty_features(client):
    uri = client.result_of("")["uri"]
    answers = [client.ask(name, uri, position={"line": 3, "character": 0}) for name in FEATURES]
    assert (client.text(uri), answers) == ("", [[], [], [], {"data": []}, None])


@pytest.mark.parametrize("runner", ["this daemon", "another process"])
def test_a_running_command_is_refreshed_as_it_grows_and_ends(start_client, root, runner):
    with start_client(root) as client, start_client(root) as other:
        owner = client if runner == "this daemon" else other
        uri = owner.tool("bash", command=GATED.format("gate"), background=True)["uri"]
        wait_until(lambda: client.text(uri) == "one\n")
        before = refreshes(client, uri)

        (root / "gate1").touch()
        wait_until(lambda: refreshes(client, uri) > before)
        assert client.ask("semanticTokens/full", uri) == {"data": []}, "for the text it holds"
        wait_until(lambda: client.text(uri) == "one\ntwo\n")
        assert client.ask("semanticTokens/full", uri) == {"data": [1, 0, 3, 2, 0]}

        before = refreshes(client, uri)
        (root / "gate2").touch()
        wait_until(lambda: client.sent("workspace/foldingRange/refresh"))
        assert refreshes(client, uri) > before


HOLDS_LOADS = """
import os, time
from toolgist.lsp.panel import Pages
def held(pages, uri, load=Pages.load):
    while os.path.exists("hold"):
        open("held", "w").close()
        time.sleep(0.02)
    return load(pages, uri)
Pages.load = held
import toolgist.__main__
"""


def test_no_refresh_overtakes_a_text_that_is_slow_to_load(root, state):
    with Daemon(root, state, command=[sys.executable, "-c", HOLDS_LOADS, "serve"]) as client:
        uri = client.tool("bash", command="while echo a; do sleep .02; done", background=True)[
            "uri"
        ]
        other = uri.replace(".log", ".lines-1-9.log")
        for address in (uri, other):
            client.request("workspace/textDocumentContent", uri=address)
        (root / "hold").touch()
        slow = client.send("workspace/textDocumentContent", uri=uri)
        wait_until((root / "held").exists)
        client.request("listTools")  # Its reply follows any refresh that was sent before.
        before, clock = refreshes(client, uri), refreshes(client, other)
        wait_until(lambda: refreshes(client, other) > clock + 2)
        during = refreshes(client, uri)
        (root / "hold").unlink()
        assert client.reply(slow)["text"].startswith("a\n") and during == before
        wait_until(lambda: refreshes(client, uri) > before)


def test_a_result_that_nobody_opened_is_never_refreshed(client):
    uri = client.tool("bash", command="echo a; sleep .4; echo b")["uri"]
    assert (client.text(uri), refreshes(client, uri)) == ("a\nb\n", 0)


def test_a_large_output_shows_its_failure_and_links_to_the_rest(client):
    source = client.write_source("large.c", "int x\n")
    command = "seq 500000; echo 'large.c:1:5: error: expected ;'; seq 500001 1000000; exit 1"
    result = client.tool("bash", command=command)
    uri = result["uri"]
    rows = client.text(uri).split("\n")
    failure = rows.index("large.c:1:5: error: expected ;")
    assert (rows[0], rows[failure - 1], rows[-2]) == ("1", "500000", "1000000")
    assert len(rows) < 100_000

    *gaps, place = client.ask("documentLink", uri)
    assert (place["range"]["start"]["line"], place["target"]) == (failure, f"{source}#L1,5")
    assert client.ask("documentSymbol", uri)[0]["range"]["start"]["line"] == failure
    folded = {
        row
        for fold in client.ask("foldingRange", uri)
        for row in range(fold["startLine"], fold["endLine"] + 1)
    }
    assert folded.isdisjoint([failure, *(gap["range"]["start"]["line"] for gap in gaps)])
    assert 20_000 in folded

    lines = client.request("getDocumentLines", uri=uri)
    assert (lines["totalLines"], lines["whole"]) == (1_000_001, False)
    for stretch in lines["stretches"]:
        row, line = stretch["row"] + stretch["count"] - 1, stretch["line"] + stretch["count"] - 1
        assert rows[row] == str(line - (line > 500_000))
    assert client.request("getDocumentLines", uri=uri.replace(".log", ".lines-70-79.log")) == {
        "stretches": [{"row": 0, "line": 70, "count": 10}],
        "totalLines": 1_000_001,
        "whole": False,
    }

    row = gaps[0]["range"]["start"]["line"]
    assert client.definition(uri, row)["uri"] == gaps[0]["target"]
    assert client.text(gaps[0]["target"]).startswith(f"{int(rows[row - 1]) + 1}\n")
