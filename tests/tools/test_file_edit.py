import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import execute, full_output, make_engine
from toolgist.text.notices import MASK


@pytest.fixture
def edit(engine, root):
    def edit(data, old, new, *, name="a.txt", **more):
        """The result, and the file's bytes after it."""
        (root / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        result = execute(engine, "file_edit", path=name, old_string=old, new_string=new, **more)
        return result, (root / name).read_bytes()

    return edit


def wide(text, codec):
    return ("\ufeff" + text).encode(codec)


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        (b"n=1\n# caf\xe9\n", "n=1", "n=2", b"n=2\n# caf\xe9\n"),
        (b"n=1\n# caf\xe9\n", "café", "thé", b"n=1\n# th\xe9\n"),
        (b"n=1\n# caf\xe9\n", "n=1", "n=€", b"n=\x80\n# caf\xe9\n"),
        (b"\xc3\xa9 a\n\xe9 b\n", "a\né b", "à\né ç", b"\xc3\xa9 \xe0\n\xe9 \xe7\n"),
        (b"a \x81 b\n", "a \x81 b", "x \x81 b", b"x \x81 b\n"),
        (b"\xef\xbb\xbfa\n", "a", "é", b"\xef\xbb\xbf\xc3\xa9\n"),
        (wide("😀 a\r\n", "utf-16-le"), "a\n", "b\nc\n", wide("😀 b\r\nc\r\n", "utf-16-le")),
        (wide("a\n", "utf-16-be"), "a", "語", wide("語\n", "utf-16-be")),
        (wide("a\n", "utf-32-le"), "a", "b", wide("b\n", "utf-32-le")),
        (b"a\r\nb\r\n", "a\nb", "a\nx\nb", b"a\r\nx\r\nb\r\n"),
        (b"a\r\nb\nc\r\nd", "a\nb\nc\nd", "A\nb\nc\nD", b"A\r\nb\nc\r\nD"),
        (b"a\nb\r\nc\n", "b", "b\nx", b"a\nb\r\nx\r\nc\n"),
        (b"a\r\nb", "b", "b\nc", b"a\r\nb\r\nc"),
        (b"a\r\nb\r\n", "\nb", "", b"a\r\n"),
        (b"a\r\nb\r\n", "a\r\nb", "x\ny", b"x\r\ny\r\n"),
        (b"a\nb\n", "a\r\nb", "x\r\ny", b"x\ny\n"),
        (b"a\r\nb\r\n", "a\r\n", "a\n", b"a\nb\r\n"),
        (b"a\x0cb\rc\xc2\x85\n", "c", "d", b"a\x0cb\rd\xc2\x85\n"),
        (b"a\n", "a\n", "", b""),
        (b"a.b\n", "a.b", r"\1$&", b"\\1$&\n"),
    ],
)
def test_an_edit_changes_only_the_bytes_asked_for(edit, before, old, new, after):
    result, data = edit(before, old, new)
    assert (result.status, data) == ("ok", after)


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("if a:\n\tx = 1\n", "    x = 1", "    x = 2", "if a:\n\tx = 2\n"),
        (
            "if a:\n\tx = 1\n",
            "    x = 1",
            "    if b:\n        x = 1\n    y = 2",
            "if a:\n\tif b:\n\t\tx = 1\n\ty = 2\n",
        ),
        (
            "f {\r\n\t\ta;\r\n}\r\n",
            "f {\n    a;\n}",
            "f {\n    a;\n    b;\n}",
            "f {\r\n\t\ta;\r\n\t\tb;\r\n}\r\n",
        ),
        ("if a:\n  x\n", "if a:\n\tx", "if a:\n\tif b:\n\t\tx", "if a:\n  if b:\n    x\n"),
        ("if a:\n  x\n", "if a:\n    x", "if a:\n    if b:\n        x", "if a:\n  if b:\n    x\n"),
        (
            "class A:\n    def f():\n        x\n",
            "def f():\n    x",
            "def f():\n    x\n\ndef g():\n    y",
            "class A:\n    def f():\n        x\n\n    def g():\n        y\n",
        ),
        (
            "class A:\n    def f():\n        x\n",
            "def f():\n    x",
            "@cache\ndef f():\n    x",
            "class A:\n    @cache\n    def f():\n        x\n",
        ),
        (
            "\tif a:\n\t\tx\n",
            "if a:\n        x",
            "y\n    if a:\n        x",
            "\ty\n\tif a:\n\t\tx\n",
        ),
        ("\tf( );\n\tg();\n", "f();\n", "", "\tg();\n"),
        ("a\n\t\tb\n", "        b", "        b\n    c", "a\n\t\tb\n\tc\n"),
        ("a  \nb \nc\t\n", "a\nb\nc\n", "a\nB\nc\n", "a  \nB \nc\t\n"),
        ("x\t= f( 1,2 )\n", "x = f(1, 2)", "y = f(1, 2)", "y\t= f( 1,2 )\n"),
        ("a\u00a0b c\n", "a b c", "a b d", "a\u00a0b d\n"),
        ("max = 1\n\tx = 1\n", "    x = 1", "    x = 2", "max = 1\n\tx = 2\n"),
        ("a\n\tb\n\tc\n", "    b\n", "", "a\n\tc\n"),
        ("x = (a)\n", "x = ( a )", "x = not a", "x = not a\n"),
    ],
)
def test_a_match_with_other_whitespace_is_changed_in_the_files_style(edit, before, old, new, after):
    result, data = edit(before, old, new)
    assert data.decode() == after
    assert "other whitespace" in result.llm_content


def test_an_exact_match_wins_over_loose_ones(edit):
    assert edit("\ta = 1\n  a  = 1\n", "a  = 1", "b")[1] == b"\ta = 1\n  b\n"


@pytest.mark.parametrize(
    ("before", "old", "new", "said"),
    [
        (b"a\nb\n", "zzz", "y", "was not found in a.txt; nothing in it comes close"),
        (b"a\nb\na\n", "a", "y", "matches 2 times in a.txt, at lines 1, 3"),
        (b"aaa\n", "aa", "y", "matches 2 times in a.txt, at line 1"),
        (b"a\nb\na\r\nb\n", "a\nb", "y", "at lines 1, 3"),
        (b"a\n", "", "y", "`old_string` is empty"),
        (b"a\n", "a", "a", "are the same"),
        (b"\ta b\n\ta  b\n", "    a b", "y", "at lines 1, 2, but only with other whitespace"),
        (b"int x\n", "in t x", "y", "not found"),
        (b"limit = 20\n", "limit = 10", "limit = 20", "`new_string` is already at line 1"),
        (b"key = 1\n", f"key = {MASK}", "y", "holds a toolgist mask"),
        (b"a\n", "a", "b\n[…12-40]\n", "toolgist notice […12-40]"),
        (b"a\n", "a", MASK, "toolgist mask"),
        (b"caf\xe9\n", "caf", "語", "is in cp1252, which cannot hold '語' (U+8A9E)"),
        (bytes(range(256)), "a", "b", "is a binary file"),
    ],
)
def test_a_refused_edit_names_its_cause_and_changes_nothing(edit, before, old, new, said):
    result, data = edit(before, old, new)
    assert (result.status, data) == ("failed", before)
    assert said in result.error


@pytest.mark.parametrize("old", ["a" * 20_000, " " + "a" * 20_000], ids=["exact", "loose"])
def test_a_repetitive_file_does_not_hold_up_an_edit(edit, old):
    assert edit("a" * 2_000_000, old, "b")[0].status == "failed"


def test_a_mark_that_the_file_already_had_may_stay(edit):
    assert edit(f"x = '{MASK}'\n", f"x = '{MASK}'", f"y = '{MASK}'")[0].status == "ok"


def test_force_lets_a_mark_in(edit):
    assert edit("a", "a", MASK, force=True)[1] == MASK.encode()


def test_replace_all_gives_each_match_its_own_line_end(edit):
    result, data = edit(b"a\r\na\nb a a\n", "a", "x\ny", replace_all=True)
    assert data == b"x\r\ny\r\nx\ny\nb x\ny x\ny\n"
    assert "4 matches" in result.llm_content


SOURCE = "".join(
    f"def step_{n}(cart):\n    total = cart.sum({n})\n    return total\n\n" for n in range(50)
)


@pytest.mark.parametrize(
    ("old", "shown"),
    [
        (
            "def step_20(cart):\n    total = cart.add(20)\n    return total",
            "Nearest, at lines 81-83 (- old_string, + the file); they first differ at line 82,"
            " column 18:\n def step_20(cart):\n-    total = cart.add(20)\n"
            "+    total = cart.sum(20)\n     return total\n",
        ),
        (
            "def step_20(cart):\n    return total",
            " def step_20(cart):\n+    total = cart.sum(20)\n     return total\n",
        ),
        ("def stpe_31(cart):", "-def stpe_31(cart):\n+def step_31(cart):\n"),
    ],
)
def test_a_miss_shows_the_nearest_lines_and_how_they_differ(edit, old, shown):
    assert edit(SOURCE, old, "pass")[0].llm_content.endswith(shown)


def test_the_model_gets_path_counts_and_changed_lines(edit, engine):
    result, _ = edit(SOURCE, "cart.sum(20)", "cart.sum(20)\n    total += 1", name="a.py")
    diff = (
        "--- a/a.py\n+++ b/a.py\n@@ -80,5 +80,6 @@\n \n def step_20(cart):\n"
        "     total = cart.sum(20)\n+    total += 1\n     return total\n \n"
    )
    assert full_output(engine, result.id) == diff
    assert result.llm_content == "Edited a.py: 1 line added, 0 removed\n" + diff
    assert result.inline == "← file_edit: Edited a.py: 1 line added, 0 removed"
    assert (result.metadata.data, result.metadata.files) == ({"added": 1, "removed": 0}, ["a.py"])


def test_a_long_diff_is_cut_to_its_changed_lines(edit):
    result, _ = edit(SOURCE * 3, "return total", "return -total", replace_all=True)
    assert result.llm_content.count("Edited a.txt: 150 lines added, 150 removed") == 1
    assert "\n+    return -total\n" in result.llm_content
    assert "def step" not in result.llm_content


def test_a_change_far_into_a_long_line_is_shown(edit):
    result, _ = edit("x," * 50_000 + "needle" + ",y" * 50_000, "needle", "thread")
    assert "thread" in result.llm_content


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("before", [SOURCE, SOURCE.replace("\n", "\r\n"), "total\n\ntotal"])
def test_git_can_undo_the_diff(edit, engine, root, before):
    result, _ = edit(before, "total", "sum\nof", replace_all=True)
    diff = full_output(engine, result.id).encode()
    subprocess.run(["git", "apply", "--reverse"], input=diff, cwd=root, check=True)
    assert (root / "a.txt").read_bytes() == before.encode()


@pytest.mark.parametrize(
    ("name", "before", "old", "new", "line"),
    [
        ("a.py", "x = 1\ny = f(2)\n", "f(2)", "f(2", 2),
        ("a.py", "if x:\n    y = 1\n", "    y", "y", 2),
        ("a.js", "let a = 1;\nlet b = f(2);\n", "f(2)", "f(2", 2),
        ("a.json", '{\n"a": 1,\n"b": 2}', "1,", "1", 3),
        ("a.toml", "a = 1\nb = 2\n", "2", "two", 2),
        ("a.py", "x = 1\n", "1", "2", None),
        ("a.py", "def (:\nx = 1\n", "1", "2", None),
        ("a.json", '// a comment\n{"a": 1}', "1", "2", None),
        ("a.txt", "f(2)", ")", "", None),
    ],
)
def test_only_a_new_syntax_error_draws_a_warning(edit, name, before, old, new, line):
    result, _ = edit(before, old, new, name=name)
    assert result.status == "ok"
    warning = result.llm_content.partition("syntax error near line ")[2]
    assert warning == (f"{line}]" if line else "")


def test_the_fallback_encoding_is_a_setting(root, state):
    engine = make_engine(root, state, fallbackEncoding="shift_jis")
    (root / "a").write_bytes("表示 = 1\n".encode("shift_jis"))
    execute(engine, "edit_file", file_path="a", old_str="示 = 1", new_str="現 = 2")
    engine.close()
    assert (root / "a").read_bytes() == "表現 = 2\n".encode("shift_jis")


def test_a_missing_file_is_not_made(engine, root):
    result = execute(engine, "file_edit", path="no/such.txt", old_string="a", new_string="b")
    assert "no/such.txt does not exist" in result.error
    assert not list(root.iterdir())


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("b\n", "c\n", b"a\r\nc"),
        ("a\nb\n", "a\nb\nc\n", b"a\r\nb\r\nc"),
        ("b\n", "", b"a\r\n"),
    ],
)
def test_a_last_line_with_no_line_end_matches_one_that_has_it(engine, root, old, new, expected):
    (root / "f").write_bytes(b"a\r\nb")
    execute(engine, "file_edit", path="f", old_string=old, new_string=new)
    assert (root / "f").read_bytes() == expected


@pytest.mark.parametrize(
    ("text", "old", "reason"),
    [
        ("one\ntwo\n", "one\\ntwo", "escaped once too often"),
        ("one\ntwo\n", "  1\tone\n  2\ttwo", "line numbers"),
        ("\x1b[1mone\x1b[0m two\n", "one two", "terminal escapes"),
        ("cafe\u0301 = 1\n", "caf\u00e9 = 1", "other code points"),
        ("one\u200b = 1\n", "one = 1", "invisible characters"),
    ],
)
def test_a_miss_that_cannot_be_seen_is_explained(engine, root, text, old, reason):
    (root / "f").write_bytes(text.encode())
    assert reason in execute(engine, "file_edit", path="f", old_string=old, new_string="x").error
    assert (root / "f").read_bytes() == text.encode()


@pytest.mark.parametrize(
    ("name", "before", "old", "new", "reason"),
    [
        ("a.py", "x = s.split(', ')\n", "split(',')", "split(',', 1)", "within a string"),
        ("a.py", 'x = "a  b"\n', '"a b"', '"a b c"', "within a string"),
        ("a.py", 'x = """\nWHERE a=1\n"""\n', "WHERE a = 1", "WHERE a = 2", "within a string"),
        ("a.js", "s.split(/, /)\n", "split(/,/)", "split(/,/, 1)", "within a string"),
        ("a.rs", "fn f<'a>(s: &'a str) { g(', ') }\n", "g(',')", "h(',')", "within a string"),
        ("a.c", "x = a - -b;\n", "a --b;", "a --c;", "two operators"),
        ("a.sh", "rm -r ./ tmp\n", "rm -r ./tmp", "rm -rf ./tmp", "this kind of file"),
        ("a.css", "a :hover {}\n", "a:hover {}", "b:hover {}", "this kind of file"),
        ("a.py", "if a:\n  x\n  y\n", "if a:\n    x\ny", "if a:\n    x\ny\nz", "nested"),
    ],
)
def test_blanks_that_carry_meaning_must_match(edit, name, before, old, new, reason):
    result, data = edit(before, old, new, name=name)
    assert data.decode() == before
    assert reason in result.error and "Nearest, at line" in result.llm_content


def test_blanks_between_strings_need_not_match(edit):
    assert edit('f("a","b")\n', 'f("a", "b")', 'g("a", "b")', name="a.py")[1] == b'g("a","b")\n'


def test_a_file_with_cr_line_ends_is_read_and_changed_by_its_lines(edit, engine, root):
    result, data = edit(b"name,rate\rann,5%\rbob,7%\rcy,9%\r", "5%\nbob", "6%\nal,1%\nbob")
    assert data == b"name,rate\rann,6%\ral,1%\rbob,7%\rcy,9%\r"
    assert "2 lines added, 1 removed" in result.llm_content
    text = execute(engine, "file_read", path="a.txt").llm_content
    assert text == "name,rate\nann,6%\nal,1%\nbob,7%\ncy,9%\n"
    execute(engine, "file_write", path="a.txt", content=text + "di,2%\n")
    assert (root / "a.txt").read_bytes() == data + b"di,2%\r"
    assert edit(b"a\rb\r", "a\rb", "b\ra")[1] == b"b\ra\r"


def edits(*pairs):
    return [{"old_string": old, "new_string": new} for old, new in pairs]


def test_several_edits_are_made_in_order_and_keep_the_bytes_between_them(engine, root):
    (root / "a").write_bytes(b"one \x81 two\r\nthree\r\n")
    given = edits(("one", "1"), ("two", "2\nmore"), ("more", "MORE"))
    result = execute(engine, "file_edit", path="a", edits=given)
    assert (root / "a").read_bytes() == b"1 \x81 2\r\nMORE\r\nthree\r\n"
    assert result.metadata.data == {"added": 2, "removed": 1}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"edits": edits(("one", "1"), ("two = 3", "x"))}, "edit 2 of 2: `old_string` was not"),
        ({"edits": edits(("one", "two"), ("two", "x"))}, "edit 2 of 2: `old_string` matches 2"),
        ({"edits": [{"old_string": "one"}]}, "edit 1 of 1: `new_string` is required"),
        ({"edits": ["one"]}, "must be a JSON object"),
        ({"edits": edits(("one", "1")), "old_string": "two", "new_string": ""}, "not both"),
        ({"edits": []}, "`old_string` is required"),
        ({"edits": edits(("one", "1"), ("two", MASK))}, "toolgist mask"),
    ],
)
def test_one_bad_edit_stops_them_all(engine, root, arguments, said):
    (root / "a").write_text("one\ntwo = 2\n")
    assert said in execute(engine, "file_edit", path="a", **arguments).error
    assert (root / "a").read_text() == "one\ntwo = 2\n"


@pytest.mark.parametrize("row", [b"1,2,3\n", "é,語,3\r\n".encode(), b"\x81,2,\xe9\n", b"1,2,"])
@pytest.mark.parametrize(("old", "new"), [(b",", b";"), (b",2", b""), (b"3", b"3\n4")])
def test_thousands_of_matches_are_replaced_like_a_few(edit, engine, row, old, new):
    before = (row * 4000 + b"no match here\n" * 9) * 2 + b"1,2,3"
    result, data = edit(before, old.decode(), new.decode(), replace_all=True)
    if b"\r" in row and b"\n" in new:  # The last match is among lines that end in LF.
        assert data == before.replace(b"3\r", b"3\r\n4\r") + b"\n4"
    else:
        assert data == before.replace(old, new)
    if b"\n" in row and b"\n" not in new:
        assert full_output(engine, result.id).count("no match here") <= 8


def test_two_daemons_lose_none_of_each_others_edits(root, tmp_path):
    (root / "a").write_text("".join(f"<{side}{n}>\n" for side in "ab" for n in range(60)))

    def work(side):
        engine = make_engine(root, tmp_path / f"state-{side}")
        calls = [{"old_string": f"<{side}{n}>", "new_string": "done"} for n in range(60)]
        errors = {execute(engine, "file_edit", path="a", **call).error for call in calls}
        engine.close()
        return errors

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(work, "ab")) == [{None}, {None}]
    assert (root / "a").read_text() == "done\n" * 120
