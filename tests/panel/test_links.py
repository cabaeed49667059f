import pytest

from toolgist.panel import links as links_module
from toolgist.panel.links import link_at, links_in
from toolgist.present.places import Sources

FILES = [
    "src/a.py",
    "src/my file.py",
    "file.py",
    "web/app/[id]/page.tsx",
    "bin/deploy",
    "pkg/cart/cart_test.go",
    "java/com/shop/List.java",
    "java/com/bank/List.java",
    "語.c",
]


@pytest.fixture
def sources(root):
    for name in FILES:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return Sources([root])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("«src/a.py:3:7»: error", "src/a.py 3 7"),
        ("  --> «./src/a.py:3»", "src/a.py 3 None"),
        ('  File "«ROOT/src/a.py", line 12», in f', "src/a.py 12 None"),
        ('  File "«src/my file.py", line 2»', "src/my file.py 2 None"),
        ("«src/my file.py:2»:text", "src/my file.py 2 None"),
        ("«src/a.py(3,7)»: error TS2322", "src/a.py 3 7"),
        ("[ERROR] «ROOT/java/com/shop/List.java:[3,7]» no", "java/com/shop/List.java 3 7"),
        ("\tat com.bank.List.add(«List.java:9»)", "java/com/bank/List.java 9 None"),
        ("    at f («file://ROOT/src/my%20file.py:1:2»)", "src/my file.py 1 2"),
        ("    at P («web/app/[id]/page.tsx:4:1»)", "web/app/[id]/page.tsx 4 1"),
        ("«bin/deploy: line 4»: x: not found", "bin/deploy 4 None"),
        ("    «cart_test.go:21»: got 1", "pkg/cart/cart_test.go 21 None"),
        ("«../src/a.py:5»", "src/a.py 5 None"),
        ("«語.c:1»", "語.c 1 None"),
        ("FAILED «src/a.py»::test_x", "src/a.py None None"),
        ("+++ «b/src/a.py»", "src/a.py None None"),
        ("See «src/a.py».", "src/a.py None None"),
        ("\tat java.util.List.of(List.java:9)", None),
        ("List.java:9", None),
        ("cart_test.go is slow", None),
        ("12:30:01 GET http://src/a.py:80 gone.py:3", None),
    ],
)
def test_places_are_linked_when_their_file_exists(sources, root, text, expected):
    text = text.replace("ROOT", str(root))
    links = [link for _, link in links_in([text.replace("«", "").replace("»", "")], sources)]
    found = [f"{link.source.relative_to(root)} {link.line} {link.column}" for link in links]
    assert found == ([expected] if expected else [])
    assert all((link.start, link.end) == (text.find("«"), text.find("»") - 1) for link in links)


def test_a_place_far_into_a_long_line_is_found_at_the_cursor(sources):
    assert link_at(["x " * 50_000 + "src/a.py:3"], 0, 100_004, sources).line == 3


def test_numbered_rows_belong_to_the_file_named_above_them(sources):
    rows = ["src/a.py", "  12-40: class A", "  3:7  error", "9:text", "", "5:x", "gone.c", "  6: x"]
    expected = [(None, None), (12, None), (3, 7), (9, None), None, None, None, None]
    listed = list(map(dict(links_in(rows, sources)).get, range(len(rows))))
    assert [link and (link.line, link.column) for link in listed] == expected
    assert [link_at(rows, row, 0, sources) for row in range(len(rows))] == listed


def test_of_very_many_rows_the_ends_and_the_evidence_are_linked(sources, monkeypatch):
    monkeypatch.setattr(links_module, "_EDGE_ROWS", 2)
    rows = ["src/a.py:1", "no place"] * 10
    assert [row for row, _ in links_in(rows, sources, favoured={8})] == [0, 2, 8, 16, 18]
