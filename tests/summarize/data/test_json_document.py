import json

import pytest

from tests.summarize.runs import name_of
from tests.support import format_output


def orders(**changes):
    records = [{"id": f"o{n}", "state": "ab"[n % 2], "cents": 100 + n} for n in range(200)]
    records[77] = {key: v for key, v in {**records[77], **changes}.items() if v is not ...}
    return records


def summary(engine, document, around="{}", **params):
    return format_output(engine, around.format(json.dumps(document, indent=1)), "curl", **params)


def test_the_shape_the_counts_and_the_envelope(engine):
    result = summary(engine, {"orders": orders(), "page": {"next": "c2"}})
    assert result.llm_content.split("\n")[:7] == [
        "JSON object with 2 keys; orders: 200 items",
        'page.next: "c2"',
        "orders[200] of: id, state, cents",
        '  state: "a" ×100, "b" ×100',
        '  id: like "o0"',
        "  cents: 100 to 299",
        '  [0]: id="o0", state="a", cents=100',
    ]
    assert result.metadata.data == {"collections": {"orders": 200}}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"state": "held"}, 'state="held"'),
        ({"cents": None}, "cents=null"),
        ({"cents": "12"}, 'cents="12"'),
        ({"cents": 9_000_000}, "cents=9000000"),
        ({"cents": -5}, "cents=-5"),
        ({"cents": ...}, "no cents"),
        ({"error": {"code": "declined"}}, 'error.code="declined"'),
    ],
)
def test_the_odd_record_out(engine, changes, said):
    text = summary(engine, orders(**changes)).llm_content
    assert f'  odd [77]: id="o77", {said}' in text
    assert text.count("odd [") == 1


def test_an_object_of_like_objects_is_a_collection(engine):
    packages = {f"p{n}": {"version": f"1.{n}", "needs": {f"d{n}": "1"}} for n in range(300)}
    packages["p9"]["deprecated"] = "use q"
    text = summary(engine, {"packages": packages}).llm_content
    assert "packages: 300 items" in text
    assert 'odd ["p9"]: deprecated="use q"' in text
    assert text.count("odd [") == 1


def test_small_records_are_all_given(engine):
    text = summary(engine, [{"name": f"p{n}", "version": f"1.{n}"} for n in range(80)]).llm_content
    assert all(f"p{n} 1.{n}" in text for n in range(80))


def test_intent_brings_a_record_in_full(engine):
    text = summary(engine, orders(), intent="order o123").llm_content
    assert '[123]: id="o123", state="b", cents=223' in text


def test_an_http_status_and_a_closing_line_are_kept(engine):
    text = summary(engine, orders(), "HTTP/1.1 206 Partial\nServer: x\n\n{}\ntook 3s\n").llm_content
    assert text.startswith("JSON array of 200 items\nHTTP/1.1 206 Partial\ntook 3s\n")


def test_a_document_on_each_line(engine):
    result = format_output(engine, "\n".join(map(json.dumps, orders())), "jq -c .[]")
    assert result.message.content == "200 JSON documents"


@pytest.mark.parametrize(
    "output", [json.dumps(orders())[:-9], "[" * 99_999, "[1/9] cc a.c\n" * 400]
)
def test_what_is_not_json_is_left_alone(engine, caplog, output):
    assert format_output(engine, output, "x").metadata.summarizer == "general"
    assert not caplog.records


def test_a_record_that_went_wrong_is_shown_with_its_other_fields(engine):
    text = summary(engine, orders(state="failed")).llm_content
    assert 'state="failed", cents=177' in text


def test_a_small_object_among_other_lines_does_not_make_a_document(engine):
    result = format_output(engine, 'a\n1\n{"k":2}\n', "./run")
    assert result.message.content == "3 lines"


def test_a_long_path_is_cut_between_graphemes(engine):
    family = "👨‍👩‍👧"
    path = "/srv/photos/2026/" + family * 40
    text = summary(engine, {"orders": orders(), "file": path}).llm_content
    assert f'file: "…{family * 31}"' in text


def test_a_page_of_many_records_leaves_spare_room_unused(engine):
    page = {"data": orders() * 3, "next": "c2"}
    assert len(summary(engine, page, max_chars=8000).llm_content) < 700


def test_another_servers_result_on_one_line_gives_its_odd_record(engine):
    issues = [
        {"number": n, "title": f"Issue {n:04}", "body": "Steps follow. " * 4} for n in range(500)
    ]
    issues[250]["title"] = "Zahlung abgelehnt"
    text = format_output(engine, json.dumps({"issues": issues}), tool="mcp__hub__list").llm_content
    assert "issues[500] of: number, title, body" in text
    assert 'odd [250]: number=250, title="Zahlung abgelehnt"' in text


def test_records_that_each_say_something_else_fill_the_room(engine):
    comments = [
        {"id": n, "user": "ann", "body": f"why is {name_of(n)} done here"} for n in range(400)
    ]
    text = summary(engine, comments, max_chars=8000).llm_content
    assert '\n  [50]: id=50, body="why is lg done here"\n' in text
