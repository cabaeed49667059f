from datetime import datetime

import pytest
from pygls.exceptions import JsonRpcInvalidParams

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def stored(client, output):
    return (await client.request("formatResult", tool="bash", output=output))["id"]


async def test_read_output_pages_by_line_and_column(client):
    result_id = await stored(client, "one\n\x1b[31mtwo\x1b[0m\nthree")
    assert await client.request("readOutput", id=result_id, offset=2, column=2, limit=1) == {
        "text": "wo\n",
        "totalLines": 3,
        "nextOffset": 3,
        "nextColumn": 1,
        "done": False,
    }
    assert await client.request("readOutput", id=result_id, offset=2, ansi=True) == {
        "text": "\x1b[31mtwo\x1b[0m\nthree",
        "totalLines": 3,
        "nextOffset": None,
        "nextColumn": None,
        "done": True,
    }


async def test_a_page_holds_at_most_one_mebibyte(client):
    line = "語" * 500_000
    result_id = await stored(client, line)
    first = await client.request("readOutput", id=result_id)
    rest = await client.request("readOutput", id=result_id, column=first["nextColumn"])
    assert len(first["text"].encode()) <= 1 << 20 and first["nextOffset"] == 1
    assert first["text"] + rest["text"] == line and rest["done"]


async def test_search_output_gives_places_and_the_true_total(client):
    result_id = await stored(client, "é a1\nb\na2\na3\n")
    assert await client.request("searchOutput", id=result_id, pattern=r"a\d$", limit=2) == {
        "matches": [
            {"line": 1, "column": 3, "text": "é a1"},
            {"line": 3, "column": 1, "text": "a2"},
        ],
        "total": 3,
    }
    with pytest.raises(JsonRpcInvalidParams, match="pattern"):
        await client.request("searchOutput", id=result_id, pattern="(")


@pytest.mark.parametrize(
    ("backward", "lines", "total"), [(False, [30, 40], 7), (True, [20, 10], 2)]
)
async def test_search_output_goes_either_way_from_a_line(client, backward, lines, total):
    result_id = await stored(client, "".join(f"{number}\n" for number in range(1, 100)))
    found = await client.request(
        "searchOutput", id=result_id, pattern="0$", offset=30, limit=2, backward=backward
    )
    assert ([match["line"] for match in found["matches"]], found["total"]) == (lines, total)


async def test_read_output_keeps_the_id_and_leaves_the_original(client):
    original = await client.tool("bash", command="seq 9999")
    page = await client.tool("read_output", id=original["id"], offset="20", limit="2")
    assert page["id"] == original["id"] and page["llmContent"].startswith("20\n21\n[toolgist: ")
    assert f'read_output(id="{original["id"]}", offset=22, limit=2)' in page["llmContent"]
    found = await client.tool("read_output", id=original["id"], pattern="^777.$", limit=2)
    assert found["llmContent"].startswith("7770:7770\n7771:7771\n[toolgist: 2 of 10 matching")
    assert await client.request("getResult", id=original["id"]) == original


async def test_list_results_gives_the_newest_first(client):
    results = [await client.tool("bash", command=f"echo {number}") for number in range(3)]
    listed = (await client.request("listResults", limit=2))["results"]
    assert datetime.fromisoformat(listed[0].pop("startedAt")) >= datetime.fromisoformat(
        listed[1].pop("startedAt")
    )
    fields = ("id", "toolCallId", "tool", "call", "inline", "status", "uri")
    for entry, result in zip(listed, results[:0:-1], strict=True):
        assert entry == {
            **{name: result[name] for name in fields},
            **{name: result["metadata"][name] for name in ("durationMs", "lines", "tokens")},
            "title": f"echo {result['llmContent'].strip()}",
            "headline": result["message"]["content"],
            "source": "editor",
            "kind": "command",
            "tail": "",
            "own": True,
        }


@pytest.mark.parametrize("result_id", ["aaaaaaaa", "../index.sqlite", "", "a\0b"])
@pytest.mark.parametrize("method", ["getResult", "readOutput", "searchOutput"])
async def test_an_unknown_id_is_invalid(client, method, result_id):
    with pytest.raises(JsonRpcInvalidParams, match="no stored result"):
        await client.request(method, id=result_id, pattern="x")
