import os

import pytest

from tests.search.workspace import lines_of, write
from tests.support import execute

with_escapes = pytest.mark.skipif(os.sep == "\\", reason="a backslash parts folders here")
NAMES = ["src/deep/w.ts", "src/z.ts", "x.ts", "y.tsx", "{a} b.md", ".ci/é.yml", "app/[id]/p.js"]


@pytest.fixture(autouse=True)
def _files(root):
    write(root, dict.fromkeys([*NAMES, ".git/HEAD"], ""))


@pytest.mark.parametrize(
    ("pattern", "path", "found"),
    [
        ("*.{ts,tsx}", "", ["src/deep/w.ts", "src/z.ts", "x.ts", "y.tsx"]),
        ("* b.md", "", ["{a} b.md"]),
        ("{a} b.md", "", ["{a} b.md"]),
        ("./*.ts", "", ["x.ts"]),
        ("src/*.ts", "", ["src/z.ts"]),
        ("src/**/*.ts", "", ["src/deep/w.ts", "src/z.ts"]),
        ("**/deep/*", "", ["src/deep/w.ts"]),
        ("src/", "", ["src/deep/w.ts", "src/z.ts"]),
        ("{src/deep,.ci}/?.*", "", [".ci/é.yml", "src/deep/w.ts"]),
        ("[!w-x].ts", "", ["src/z.ts"]),
        pytest.param(r"app/\[id\]/*", "", ["app/[id]/p.js"], marks=with_escapes),
        ("app/[[]id]/*", "", ["app/[id]/p.js"]),
        ("app/[id]/*", "", ["app/[id]/p.js"]),
        ("**/[id]/*.js", "", ["app/[id]/p.js"]),
        ("[xy].ts", "", ["x.ts"]),
        ("*.ts", "src/deep", ["src/deep/w.ts"]),
        ("ROOT/src/*.ts", "", ["src/z.ts"]),
        ("nowhere/*", "", []),
        ("*a" * 40 + "b", "", []),
    ],
)
def test_patterns(engine, root, pattern, path, found):
    assert lines_of(engine, "glob", pattern=pattern.replace("ROOT", str(root)), path=path) == found


@pytest.mark.parametrize(
    "pattern", ["*.{ts", "[a", "[z-a]", pytest.param("a\\", marks=with_escapes), "{a,b}" * 12]
)
def test_a_malformed_pattern_is_an_error(engine, pattern):
    assert execute(engine, "glob", pattern=pattern).error.startswith("invalid glob")


def test_the_result_is_a_counted_list(engine):
    result = execute(engine, "search_files", pattern="*.ts")
    assert result.inline == "← search_files: src/deep/w.ts, src/z.ts, x.ts"
    assert (result.message.content, result.response["count"]) == ("3 files found", 3)


def test_no_match_says_what_was_skipped(engine, root):
    write(root, {".gitignore": "dist/\n", "dist/a.map": ""})
    result = execute(engine, "glob", pattern="*.map")
    assert (result.status, result.message.content) == ("ok", "0 files found")
    assert "1 git-ignored path: set include_ignored=true" in result.llm_content
    assert lines_of(engine, "glob", pattern="*.map", include_ignored=True) == ["dist/a.map"]
    assert lines_of(engine, "glob", pattern="dist/*") == ["dist/a.map"]


def test_links_are_found_only_where_they_stay_within_the_roots(engine, root):
    write(root.parent, {"outside/a.link": ""})
    (root / "in.link").symlink_to("x.ts")
    (root / "out.link").symlink_to(root.parent / "outside/a.link")
    (root / "folder").symlink_to(root.parent / "outside")
    assert lines_of(engine, "glob", pattern="*.link") == ["in.link"]
    for pattern in ("folder/*", "../outside/*", f"{root.parent}/outside/*"):
        assert "outside the workspace" in execute(engine, "glob", pattern=pattern).error


def test_a_folder_that_matches_is_named_where_no_file_does(engine):
    assert "the folder src/deep/ matches" in execute(engine, "glob", pattern="deep").llm_content


def test_an_extended_glob_is_an_error_and_not_an_empty_list(engine):
    assert "write {a,b}" in execute(engine, "glob", pattern="*.@(ts|tsx)").error
