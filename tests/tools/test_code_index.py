import os

import pytest

from tests.support import execute, full_output
from toolgist.tools.code import code_index

CART = """\
class Cart:
    limit = 3

    def total(self, discount=0):
        return 0


def total_weight(cart):
    pass
"""


@pytest.fixture(autouse=True)
def shop(root):
    (root / "src").mkdir()
    (root / "src/cart.py").write_text(CART)
    (root / "src/api.go").write_text("package api\n\nfunc (o *Order) Total() int {\n}\n")
    (root / "README.md").write_text("class Notes\ntotal\n")


def test_a_tree_is_outlined_file_by_file(engine):
    result = execute(engine, "code_index")
    assert result.llm_content == (
        "src/api.go\n"
        "  3-4: func (o *Order) Total() int\n"
        "src/cart.py\n"
        "  1-5: class Cart\n"
        "    2: limit = 3\n"
        "    4-5: def total(self, discount=0)\n"
        "  8-9: def total_weight(cart)\n"
    )
    assert result.message.content == (
        "Found 5 definitions in 2 files (2 methods, 1 class, 1 field, 1 function)"
    )
    assert result.inline.startswith("← code_index: src/api.go\n")
    assert result.metadata.files == ["src/api.go", "src/cart.py"]


def test_a_query_gives_exact_matches_first(engine):
    result = execute(engine, "tree_sitter", query="total")
    assert result.llm_content == (
        "src/cart.py:4-5: [in Cart] def total(self, discount=0)\n"
        "src/api.go:3-4: [in Order] func (o *Order) Total() int\n"
        "src/cart.py:8-9: def total_weight(cart)\n"
    )
    assert result.response["count"] == 3


@pytest.mark.parametrize("indexed_bytes", [0, code_index.MAX_INDEXED_BYTES])
@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ("Cart.total", [4]),
        ("Order::total()", [3]),
        ("class cart", [1]),
        ("def total", [4, 8]),
        ("WEIGHT", [8]),
        ("limit|weight", [2, 8]),
        ("^total$", [3, 4]),
        (r"Cart\..*", [2, 4]),
    ],
)
def test_what_a_query_matches(engine, monkeypatch, indexed_bytes, query, lines):
    monkeypatch.setattr(code_index, "MAX_INDEXED_BYTES", indexed_bytes)
    rows = execute(engine, "code_index", query=query).llm_content.strip().split("\n")
    assert [int(row.split(":")[1].partition("-")[0]) for row in rows] == lines


def test_no_match_is_ok_and_says_what_was_skipped(engine, root):
    (root / ".gitignore").write_text("src/\n")
    result = execute(engine, "code_index", query="Cart")
    assert result.status == "ok"
    assert "No definitions match Cart" in result.llm_content
    assert "Skipped 1 git-ignored path" in result.llm_content
    assert "class Cart" in execute(engine, "code_index", query="Cart", path="src").llm_content


def test_other_languages_go_by_word_and_say_so(engine, root):
    (root / "a.lua").write_text("local function greet(name)\nend\nlocal limit_of = 1\n")
    outline = execute(engine, "code_index", path="a.lua").llm_content
    assert outline.startswith("a.lua (word search)\n  1: local function greet(name)\n")
    found = execute(engine, "code_index", query="limit_of").llm_content
    assert found.startswith("a.lua (word search)\n  3: local limit_of = 1\n")
    assert all("No grammar for .lua" in text for text in (outline, found))


def test_a_minified_file_is_outlined_only_when_it_is_named(engine, root):
    (root / "app.js").write_text("".join(f"function f{n}(){{}}" for n in range(500)))
    tree = execute(engine, "code_index").llm_content
    assert "Skipped 1 minified file: app.js" in tree
    assert execute(engine, "code_index", path="app.js").response["count"] == 500


def test_a_file_too_large_to_parse_goes_by_word(engine, root):
    (root / "big.py").write_text("def first():\n" + f"    x = '{'x' * 900}'\n" * 5000)
    text = execute(engine, "code_index", path="big.py").llm_content
    assert "1: def first()" in text
    assert "too large to parse" in text


def test_a_tree_too_large_to_outline_says_where_it_stopped(engine, monkeypatch):
    monkeypatch.setattr(code_index, "MAX_OUTLINED_BYTES", 1)
    result = execute(engine, "code_index")
    assert "cart.py" not in full_output(engine, result.id)
    assert "Stopped after 1 of 2 files" in result.llm_content


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"path": "gone.py"}, "gone.py does not exist"),
        ({"path": "../"}, "outside the workspace roots"),
        ({"path": "pipe"}, "pipe is not a regular file"),
        ({"path": "image.py"}, "image.py is a binary file"),
        ({"query": "(cart"}, "`query` is neither a name nor a regular expression"),
    ],
)
def test_bad_input_is_named(engine, root, arguments, error):
    os.mkfifo(root / "pipe")
    (root / "image.py").write_bytes(bytes(range(32)) * 10)
    result = execute(engine, "code_index", **arguments)
    assert result.status == "failed"
    assert error in result.error


@pytest.mark.parametrize("query", ["total_weight(", "def total_weight(", "total_weight()"])
def test_a_query_may_end_as_a_call_does(engine, query):
    text = execute(engine, "code_index", query=query).llm_content
    assert text == "src/cart.py:8-9: def total_weight(cart)\n"
