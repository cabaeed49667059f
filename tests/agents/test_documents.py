import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolgist.agents import edits
from toolgist.agents.documents import Document, DocumentError

ENTRY = {"command": "/a b/python", "args": ["-m", "é"], "tools": {"one": {"mode": "yes"}}}
JSON_LAYOUTS = [
    "{}",
    '{"a":1}',
    '{ "a": 1 }\n',
    '{\n\t"a": [1, 2]\n}',
    '\ufeff{\r\n    "a": 1\r\n}\r\n',
    '// top\n{\n  "a": "http://x/*" // why\n}\n',
    '{\n  "a": 1, // why\n  /* "b": 2, */\n}\n',
    "{\n  // nothing yet\n}\n",
    '{"a": ",}", "b": "\\"//"}',
]
TOML_LAYOUTS = [
    "",
    'model = "a"',
    '# top\nmodel = "a"  # why\n\n[other]\nb = 1\n\n',
    '\ufeffmodel = "a"\r\n[other]\r\nb = 1\r\n',
]
TOML_TABLES = [
    "[servers]\n",
    '[servers.mine]\ncommand = "a"\n\n# About other\n[other]\nb = 1\n',
    '[servers.mine]\ncommand = "a"\n\n[other]\nb = 1\n\n[servers.yours]\ncommand = "b"\n',
    'servers.mine.command = "a"\nmodel = "b"\n\n[other]\nb = 1\n',
    'servers = { mine = { command = "a" } }\n',
]


@pytest.mark.parametrize(
    ("file", "text", "keys"),
    [("a.json", text, ["new"]) for text in JSON_LAYOUTS]
    + [("a.toml", text, ["new"]) for text in TOML_LAYOUTS]
    + [("a.toml", text, ["servers", "new"]) for text in TOML_TABLES],
)
def test_adding_and_removing_gives_back_the_same_text(file, text, keys):
    document = Document(file, text)
    edits.add(document, keys, ENTRY)
    data = Document(file, document.text).data
    assert (data["servers"] if len(keys) > 1 else data)["new"] == ENTRY
    assert "\r\n" not in text or "\n" not in document.text.replace("\r\n", "")
    edits.remove(document, keys)
    assert document.text == text


@pytest.mark.parametrize("text", TOML_TABLES)
@pytest.mark.parametrize("value", [False, ENTRY])
def test_a_comment_stays_above_its_table(text, value):
    text = text.replace("[servers.mine]", "[servers]") + "\n# About last\n[last]\nc = 1\n"
    document = Document("a.toml", text)
    edits.add(document, ["servers", "new"], value)
    assert tomllib.loads(document.text)["servers"]["new"] == value
    assert document.text.count("# About other\n[other]") == text.count("# About other")
    assert "# About last\n[last]" in document.text
    edits.remove(document, ["servers", "new"])
    assert document.text == text


values = st.recursive(
    st.none() | st.integers() | st.text('a/*",]}\\\n'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(values, max_size=4), values, st.sampled_from([None, 1, 4, "\t"]), st.data())
def test_any_item_can_be_added_and_any_removed(items, new, indent, data):
    document = Document("a.json", json.dumps({"list": items, "z": 1}, indent=indent))
    edits.add(document, ["list", -1], new)
    items = [*items, new]
    edits.remove(document, ["list", place := data.draw(st.integers(0, len(items) - 1))])
    assert json.loads(document.text) == {"list": items[:place] + items[place + 1 :], "z": 1}


def test_comments_in_and_around_a_removed_member_stay():
    document = Document("a.json", '{\n "a": 1, // one\n "b": { // two\n "c": 2 } }')
    edits.remove(document, ["b"])
    assert (document.data, document.text.count("//")) == ({"a": 1}, 2)

    document = Document("a.toml", "[ours]\na = 1\n\n# About mine\n[mine]\nb = 2\n")
    edits.remove(document, ["ours"])
    assert "# About mine\n[mine]" in document.text
    assert tomllib.loads(document.text) == {"mine": {"b": 2}}


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("a.json", '{\n/* a\nb */ "a": }', "line 3"),
        ("a.json", "[]", "object"),
        ("a.toml", "a = ", "Invalid value"),
    ],
)
def test_a_malformed_file_is_named_with_the_cause(file, text, cause):
    with pytest.raises(DocumentError, match=f"cannot parse {file}: .*{cause}"):
        Document(file, text)
