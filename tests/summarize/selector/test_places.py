import pytest

from toolgist.summarize.lines.places import Place, find_place, in_library


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("src/a.c:3:7: error: no", Place("src/a.c", 3, 7)),
        ("./a.go:3: no", Place("a.go", 3)),
        ("src/A.groovy: 3: no", Place("src/A.groovy", 3)),
        ("a.ts(3,7): error TS1: no", Place("a.ts", 3, 7)),
        ("[ERROR] /p/A.java:[3,7] no", Place("/p/A.java", 3, 7)),
        ('  File "C:\\p\\a.py", line 3, in f', Place("C:\\p\\a.py", 3)),
        ("died at lib/A.pm line 3.", Place("lib/A.pm", 3)),
        ("at A.B() in /p/A.cs:line 3", Place("/p/A.cs", 3)),
        ("at f (file:///p/a.js:3:7)", Place("/p/a.js", 3, 7)),
        ("make: *** [Makefile:3: all] Error 1", Place("Makefile", 3)),
        ("connect to example.com:443", None),
        ("GET https://host.example/ from 10.0.0.1:80 at 12:30:45", None),
        ("items.add(3)", None),
    ],
)
def test_places_are_found_however_they_are_written(text, place):
    assert find_place(text) == place


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('File "/p/.venv/lib/python3.11/site-packages/a.py", line 3', True),
        ("at run (node:internal/timers:4:2)", True),
        ("\tat org.junit.Assert.fail(Assert.java:89)", True),
        ("\tat com.shop.Cart.add(Cart.java:89)", False),
        ("at run (/p/lib/timers.js:4:2)", False),
    ],
)
def test_library_frames_are_told_from_the_users(text, expected):
    assert in_library(text) is expected
