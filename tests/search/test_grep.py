"""The `grep` tool, with each engine."""

import os

import pytest

from tests.search.workspace import files_with, grep, write
from tests.support import execute, make_engine
from toolgist.core.editor import Editor
from toolgist.engine import Engine
from toolgist.settings import Settings


def test_matches_are_numbered_sorted_and_counted(engine, root):
    write(root, {"b.txt": "x\nno\nx x\n", "a/z.txt": "x\n", "a.txt": "x\n", ".ci/run": "x\n"})
    assert grep(engine, "x") == [
        ".ci/run:1:x",
        "a.txt:1:x",
        "a/z.txt:1:x",
        "b.txt:1:x",
        "b.txt:3:x x",
    ]
    result = execute(engine, "search_text", query="x", directory="a")
    assert (result.response["count"], result.llm_content) == (1, "a/z.txt:1:x\n")


@pytest.mark.parametrize(
    ("pattern", "options", "found"),
    [
        ("--dry-run", {}, [1]),
        ("f(x)", {"literal": True}, [2]),
        ("RUN", {"ignore_case": "true"}, [1]),
        ("(?i)RUN", {}, [1]),
        (r"\"a\/b\"", {}, [3]),
        (r"\Qf(x)\E", {}, [2]),
        ("{}", {}, [2]),
        (r"[\w-.]+run$", {}, [1]),
        (r"^\s*$", {}, [4]),
        (r"\Af.*\z", {}, [2]),
        (r"caf\w\b", {}, [5]),
        (r"\bcaf\b", {}, [6]),
        (r"\b(café|über)\b", {}, [5]),
        (r"caf\u00e9", {}, [5]),
        ("CAFÉ", {"ignore_case": True}, [5]),
        ("(a+)+$z", {}, []),
    ],
)
def test_patterns(engine, root, pattern, options, found):
    write(root, {"f": 'use --dry-run\nf(x) {}\n"a/b"\n\nun café noir\ncaf\n' + "a" * 99})
    assert [int(row.split(":")[1]) for row in grep(engine, pattern, **options)] == found


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"pattern": r"f(\w"}, r"missing ): f(\w; literal=true"),
        ({"pattern": "(?=x)"}, "invalid pattern"),
        ({"pattern": r"a\nb"}, "cannot span lines"),
        ({"pattern": "x", "glob": "*.{a"}, "invalid glob `*.{a`: a `{` is never closed"),
        ({"pattern": "x", "path": "nowhere"}, "nowhere does not exist"),
        ({"pattern": "x", "path": ".."}, "outside the workspace"),
        ({"pattern": "x", "glob": "../*"}, "outside the workspace"),
    ],
)
def test_a_bad_call_names_its_cause(engine, arguments, cause):
    assert cause in execute(engine, "grep", **arguments).error


def test_context_is_merged_and_gaps_are_marked(engine, root):
    write(root, {"a": "1\nx\n3\nx\n5\n6\n7\nx\n", "b": "x\n2\n"})
    assert grep(engine, "x", context=1) == [
        *("a-1-1", "a:2:x", "a-3-3", "a:4:x", "a-5-5", "--", "a-7-7", "a:8:x"),
        *("--", "b:1:x", "b-2-2"),
    ]
    assert execute(engine, "grep", pattern="x", context=1).response["count"] == 4


def test_context_and_numbers_hold_across_a_large_file(engine, root, monkeypatch):
    monkeypatch.setattr("toolgist.search.scan._CHUNK_BYTES", 7)
    write(root, {"a": "".join(f"line {number}\n" for number in range(1, 100))})
    rows = grep(engine, "line (50|53|99)", context=2, path="a")
    expected = [*range(48, 56), None, 97, 98, 99]
    assert [int(row.split()[1]) if row != "--" else None for row in rows] == expected
    assert rows[2] == "a:50:line 50"


@pytest.mark.parametrize(
    ("arguments", "found"),
    [
        ({"glob": "*.py"}, ["a.py", "src/b.py", "src/deep/c.py"]),
        ({"glob": "*.{ts,md}"}, ["src/d.ts"]),
        ({"glob": "*.ts, a.py"}, ["a.py", "src/d.ts"]),
        ({"glob": "!*.py"}, ["src/d.ts"]),
        ({"glob": "src/*.py"}, ["src/b.py"]),
        ({"glob": "src/**/*.py", "path": "src"}, ["src/b.py", "src/deep/c.py"]),
        ({"glob": "deep/*", "path": "src"}, ["src/deep/c.py"]),
    ],
)
def test_a_glob_narrows_the_search_and_undoes_no_ignore_rule(engine, root, arguments, found):
    names = ["a.py", "src/b.py", "src/deep/c.py", "src/d.ts", "made.py"]
    write(root, {**dict.fromkeys(names, "x\n"), ".gitignore": "made.py\n"})
    assert files_with(engine, "x", **arguments) == found


def test_no_match_is_ok_and_says_how_to_include_what_was_skipped(engine, root):
    write(root, {".gitignore": "build/\n", "build/out.js": "needle\n", ".git/x": "needle\n"})
    result = execute(engine, "grep", pattern="needle")
    assert (result.status, result.response["count"]) == ("ok", 0)
    assert "ignored" in result.llm_content
    assert "include_ignored=true" in result.llm_content
    for arguments in ({"include_ignored": True}, {"path": "build"}, {"glob": "build/*.js"}):
        assert grep(engine, "needle", **arguments) == ["build/out.js:1:needle"]


def test_symlinks_never_lead_out_of_the_roots(engine, root):
    write(root.parent, {"outside/secret": "x\n", "root/real/a": "x\n"})
    (root / "out").symlink_to(root.parent / "outside")
    (root / "file").symlink_to(root.parent / "outside/secret")
    (root / "in").symlink_to("real")
    (root / "real/loop").symlink_to(root)
    assert grep(engine, "x") == grep(engine, "x", path="in") == ["real/a:1:x"]
    for arguments in ({"path": "out"}, {"path": "file"}, {"glob": "out/*"}):
        assert "outside" in execute(engine, "grep", pattern="x", **arguments).error


def test_every_workspace_folder_is_searched_once(searcher, root, state):
    write(root, {"one/a": "x\n", "one/in/b": "x\n", "two/a": "x\n", "two/c": "x\n"})
    engine = Engine(Settings(), [root / "one", root / "two", root / "one/in"], state)
    assert files_with(engine, "x") == [f"{root.as_posix()}/two/a", "a", "c", "in/b"]
    engine.close()


def test_a_fifo_is_passed_over(engine, root):
    write(root, {"a": "x\n"})
    os.mkfifo(root / "pipe")
    assert grep(engine, "x") == ["a:1:x"]
    assert (
        "not a regular file or a folder" in execute(engine, "grep", pattern="x", path="pipe").error
    )


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="modes do not bind this user")
def test_what_cannot_be_read_is_mentioned(engine, root):
    write(root, {"a": "x\n", "locked": "x\n"})
    (root / "locked").chmod(0)
    result = execute(engine, "grep", pattern="x")
    assert result.response["count"] == 1
    assert "could not be read" in result.llm_content


def test_unsaved_text_takes_the_place_of_the_file(searcher, root, state):
    class Buffers(Editor):
        def open_texts(self):
            texts = {"edited": "\nx now", "cleared": "", "new/file": "x\r\n", "a.log": "x"}
            return {root / name: text for name, text in texts.items()}

    write(root, {"edited": "x before\n", "cleared": "x\n", "saved": "x\n", ".gitignore": "*.log"})
    engine = make_engine(root, state, Buffers())
    assert grep(engine, "x") == ["edited:2:x now", "new/file:1:x", "saved:1:x"]
    assert grep(engine, "x", path="new/file") == ["new/file:1:x"]
    engine.close()


def test_the_headline_names_the_definitions_that_hold_matches(engine, root):
    source = "class Cart:\n    def total(self):\n        tax()\n        tax()\n\n    rate = tax()\n"
    write(root, {"cart.py": source, "notes.txt": "tax\n"})
    assert execute(engine, "grep", pattern="tax").message.content == (
        "Found 4 matches in 2 files. Key files: cart.py (3), notes.txt (1). In: total(), Cart"
    )


@pytest.mark.parametrize("many", [2000, 90_000])
def test_a_file_with_many_matches_crowds_out_no_other(engine, root, many):
    write(root, {"a": "x\n" * (many // 2), "b": "x rare\n", "c": "x\n" * (many // 2), "d": "x end"})
    result = execute(engine, "grep", pattern="x")
    assert result.llm_content.startswith(f"Found {many + 2} matches in 4 files\n")
    busy = [f"{name} ({many // 2}): […]\n  1:x\n" for name in "ac"]
    assert all(rows in result.llm_content for rows in (*busy, "b\n  1:x rare\n", "d\n  1:x end\n"))


def test_no_match_says_that_a_glob_narrowed_the_search(engine, root):
    write(root, {"a.txt": "x\n"})
    text = execute(engine, "grep", pattern="x", glob="*.py", max_chars=200).llm_content
    assert "no matches in the files that `glob` selects" in text
    assert text.endswith("or name one as path]")


def test_wildcards_in_path_are_explained(engine):
    assert "takes no wildcards" in execute(engine, "grep", pattern="x", path="src/*.py").error


@pytest.mark.parametrize(
    ("pattern", "advice"),
    [("a(?!b)", "no look-around"), (r"(a)\1", "no backreferences"), (r"\<a\>", r"written \b")],
)
def test_syntax_from_other_engines_is_explained(engine, root, pattern, advice):
    write(root, {"a": "a\n"})
    assert advice in execute(engine, "grep", pattern=pattern).llm_content


@pytest.mark.parametrize(
    ("arguments", "found"),
    [
        ({"include": ["*.py", "*.ts"]}, ["a.py", "b.ts", "gen/c.py"]),
        ({"include": "*.py, *.ts", "exclude": "gen"}, ["a.py", "b.ts"]),
        ({"exclude": ["*.{ts,md}", "gen/**"]}, ["a.py"]),
    ],
)
def test_lists_of_globs_and_exclusions_are_understood(engine, root, arguments, found):
    write(root, dict.fromkeys(["a.py", "b.ts", "d.md", "gen/c.py"], "x\n"))
    assert files_with(engine, "x", **arguments) == found
