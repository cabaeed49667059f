import os
import shutil
import subprocess

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.support import execute, full_output, make_engine
from toolgist.core.cancellation import Cancellation
from toolgist.core.editor import Editor, OpenFile
from toolgist.core.roots import Roots
from toolgist.core.tool import Context, Shared
from toolgist.files.diff import diff_header, unified_diff
from toolgist.files.hunks import apply_hunks
from toolgist.files.replace import Source
from toolgist.files.splices import apply_splices, rewrite
from toolgist.files.unified import parse_patch
from toolgist.text.notices import MASK
from toolgist.tools.arguments import parse_arguments
from toolgist.tools.registry import find_tool

TWICE = b"def f():\n    return 1\n\ndef g():\n    return 1\n"


def envelope(*rows):
    return "\n".join(["*** Begin Patch", *rows, "*** End Patch"])


def update(*rows):
    return envelope("*** Update File: a", *rows)


def unified(*rows):
    return "\n".join(["--- a/a", "+++ b/a", *rows, ""])


def tree(root):
    paths = [path for path in root.rglob("*") if ".git" not in path.parts]
    return {path.relative_to(root).as_posix(): path.is_dir() or path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    ("before", "patch", "after"),
    [
        (b"a\nb\nc\n", update("@@", " a", "-b", "+B", " c"), b"a\nB\nc\n"),
        (b"a\nb\n", update("-b", "+B", ""), b"a\nB\n"),
        (b"a\n\nb\n", update("@@", " a", "", "-b"), b"a\n\n"),
        (b"a\nb", update("@@", "-b", "+B", "+C"), b"a\nB\nC"),
        (b"a\n", update("@@", "+b"), b"a\nb\n"),
        (b"a\nb\n", update("@@ a", "+x"), b"a\nx\nb\n"),
        (b"x\ny\nx\n", update("-x", "+z", "*** End of File"), b"x\ny\nz\n"),
        (b"x\ny\nx\n", update("@@", "-x", "+1", "@@", "-x", "+2"), b"1\ny\n2\n"),
        (b"f\nx\nx\n", update("@@ f", "-x", "+1", "@@ f", "-x", "+2"), b"f\n1\n2\n"),
        (b"a\nb\n", update("@@", "-b", "+B", "@@", "-a", "+A"), b"A\nB\n"),
        (TWICE, update("@@ def g():", "-    return 1", "+    return 2"), TWICE[:-2] + b"2\n"),
        (TWICE, unified("@@ -5 +5 @@", "-    return 1", "+    return 2"), TWICE[:-2] + b"2\n"),
        (b"if a:\n\tb\n", update(" if a:", "     b", "+    c"), b"if a:\n\tb\n\tc\n"),
        (b"a\r\ncaf\xe9 \x81\r\n", update("-a", "+é", " café \x81"), b"\xe9\r\ncaf\xe9 \x81\r\n"),
        (b"a\rb\r", update(" a", "+x", " b"), b"a\rx\rb\r"),
        (b"\xff\xfea\0\n\0", update("-a", "+b"), b"\xff\xfeb\0\n\0"),
        (b"a\nb\n", update("-a", "+A").replace("\n", "\r\n"), b"A\nb\n"),
        (b"a\n", f"apply_patch <<'EOF'\n{update('-a', '+b')}\nEOF\n", b"b\n"),
        (b"a\n", envelope("*** Delete File: a", "*** Add File: a", "+b"), b"b\n"),
        (b"a\n", update("-a", "+b", "*** Update File: a", "-b", "+c"), b"c\n"),
        (b"a\nb\n", unified("@@ -70,9 +70,1 @@", " a", "-b", "+B"), b"a\nB\n"),
        (b"a\nb\n", f"```diff\n{unified('@@ ... @@', '-b', '+B')}```\n", b"a\nB\n"),
        (b"a\nb\n", unified("@@ -1,0 +2 @@", "+x"), b"a\nx\nb\n"),
        (b"-- a\n", unified("@@ -1 +1 @@", "--- a", "+++ b"), b"++ b\n"),
        (b"a\n", unified("@@ -1 +1 @@", "-a", "+b", "-- ", "2.39.5"), b"b\n"),
        (b"a", unified("@@ -1 +1 @@", "-a", "\\ No newline at end of file", "+a"), b"a\n"),
        (b"a\n", "--- a.orig\t2024-01-01\n+++ a\t2024-01-02\n@@ -1 +1 @@\n-a\n+b\n", b"b\n"),
    ],
)
def test_a_patch_changes_only_what_it_names(engine, root, before, patch, after):
    (root / "a").write_bytes(before)
    assert execute(engine, "apply_patch", patch=patch).error is None
    assert tree(root) == {"a": after}


MANY = [
    *("*** Add File: new/one.py", "+x = 1"),
    *("*** Update File: b", "*** Move to: moved/c", "@@", "-b", "+c"),
    "*** Delete File: gone",
]


@pytest.fixture
def files(root):
    for name, data in {"a": TWICE, "b": b"b\r\n", "gone": b"old\n"}.items():
        (root / name).write_bytes(data)
    return tree(root)


def test_one_patch_adds_moves_and_deletes(engine, root, files):
    (root / "b").chmod(0o755)
    result = execute(engine, "apply_patch", patch=envelope(*MANY))
    made = {"new": True, "new/one.py": b"x = 1\n", "moved": True, "moved/c": b"c\r\n"}
    assert tree(root) == {"a": TWICE, **made}
    assert os.access(root / "moved/c", os.X_OK)
    assert result.llm_content.startswith("Patched 3 files: 2 lines added, 2 removed\n")
    assert result.metadata.files == ["new/one.py", "b", "moved/c", "gone"]
    assert "--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n" in full_output(engine, result.id)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (
            ["*** Update File: a", "-def f():", "@@", "-def h():"],
            "hunk 2 (line 12 of `patch`) was not found",
        ),
        (["*** Update File: a", "-def h():", "     return 1"], "-def h():\n+def f():"),
        (["*** Update File: a", "-    return 1"], ") matches 2 times in a, at lines 2, 5"),
        (["*** Update File: a", "@@ class Z:", "-    return 1"], "after the @@ of hunk 1"),
        (["*** Update File: a", "-def f():", "@@", "-def f():", "+x"], "hunks 1 and 2 overlap"),
        (["*** Update File: a", "def f():"], "line 11 of `patch`, 'def f():', must start with"),
        (["*** Update File: a", "-def f():", f"+{MASK}"], "toolgist mask"),
        (["*** Update File: a", "*** Move to: moved/c"], "cannot move to moved/c, which exists"),
        (["*** Update File: a", "*** Move to: ../out"], "outside the workspace roots"),
        (["*** Update File: z", "-a"], "z does not exist"),
        (["*** Delete File: z"], "z does not exist"),
        (["*** Add File: a", "+x"], "a already exists"),
        (["*** Add File: ../out", "+x"], "outside the workspace roots"),
        (["*** Add File: new/one.py/x", "+x"], "the rest of the patch was not applied"),
    ],
)
def test_a_patch_that_fails_anywhere_changes_nothing(engine, root, files, rows, said):
    result = execute(engine, "apply_patch", patch=envelope(*MANY, *rows))
    assert result.status == "failed" and said in result.llm_content
    assert tree(root) == files


@pytest.mark.parametrize(
    ("patch", "said"),
    [
        ("hello", "names no file"),
        ("*** Begin Patch\n*** Add File: x\n+a", "may have been cut short"),
        (unified("@@ -1,3 +1,3 @@", " def f():", "oops", "-x"), "is in no hunk"),
        ("--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-def f():\n", "the patch does not remove"),
        ("diff --git a/a b/a\nBinary files a/a and b/a differ\n", "binary file"),
        (update(" def f():"), "would change nothing"),
    ],
)
def test_a_malformed_patch_names_its_fault(engine, root, files, patch, said):
    assert said in execute(engine, "apply_patch", patch=patch).error
    assert tree(root) == files


def test_a_failure_at_the_last_file_puts_the_others_back(engine, root, files, monkeypatch):
    def unlink(path, *rest, **named):
        if os.path.basename(path) == "gone":
            raise PermissionError(13, "Permission denied")
        real(path, *rest, **named)

    real = os.unlink
    monkeypatch.setattr(os, "unlink", unlink)
    result = execute(engine, "apply_patch", patch=envelope("*** Delete File: a", *MANY))
    assert "cannot write gone: Permission denied" in result.error
    assert tree(root) == files


def test_a_repetitive_file_does_not_hold_up_a_patch(engine, root):
    (root / "a").write_text("x\n" * 100_000)
    result = execute(engine, "apply_patch", patch=update(*[" x"] * 5000, "+y"))
    assert ") matches over" in result.error


def test_each_file_is_named_when_a_long_diff_is_cut(engine, root):
    rows = [row for name in "abc" for row in [f"*** Add File: {name}", *["+some text"] * 300]]
    shown = execute(engine, "apply_patch", patch=envelope(*rows)).llm_content
    assert all(f"+++ b/{name}\n" in shown for name in "abc")


def test_deleting_a_link_does_not_delete_its_target(engine, root, files):
    (root / "link").symlink_to("a")
    result = execute(engine, "apply_patch", patch=envelope("*** Delete File: link"))
    assert "is a symlink" in result.error and (root / "a").exists()


class Unsaved(Editor):
    def __init__(self, answer):
        self.text, self.answer = "typed\n", answer

    def open_file(self, path):
        return OpenFile(text=self.text, is_unsaved=True) if path.name == "a" else None

    def apply(self, path, text, splices, cancellation):
        if self.answer == "applied":
            self.text = apply_splices(text, splices)
        return self.answer


@pytest.mark.parametrize(
    ("answer", "rows", "text"),
    [
        ("applied", ["*** Update File: a", " typed", "+more"], "typed\nmore\n"),
        ("declined", ["*** Update File: a", " typed", "+more"], "typed\n"),
        ("applied", ["*** Delete File: a"], "typed\n"),
    ],
)
def test_unsaved_text_is_patched_in_the_editor_or_nothing_is(
    root, state, files, answer, rows, text
):
    engine = make_engine(root, state, editor := Unsaved(answer))
    result = execute(engine, "apply_patch", patch=envelope(*MANY, *rows))
    engine.close()
    assert editor.text == text
    if "more" in text:
        assert (root / "a").read_text() == text
    else:
        assert "unsaved changes" in result.error and tree(root) == files


def test_a_secret_is_masked_in_a_deleted_file(engine, root):
    (root / ".env").write_text("DB_PASSWORD=q8Zr2LmXv41T\n")
    result = execute(engine, "apply_patch", patch=envelope("*** Delete File: .env"))
    assert result.success and "q8Zr2LmXv41T" not in result.llm_content


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("context", ["-U0", "-U3"])
def test_what_git_writes_is_applied_as_git_would(engine, root, context):
    def git(*words):
        return subprocess.run(["git", *words], cwd=root, check=True, capture_output=True).stdout

    def stage(files):
        for name in tree(root):
            (root / name).unlink()
        for name, data in files.items():
            (root / name).write_bytes(data)

    old = {"a b": TWICE * 9, "crlf": b"a\r\nb\r\n", "é": b"x", "from": b"1\n2\n3\n", "0": b""}
    new = {"a b": b"#\n" + TWICE * 8 + b"end", "crlf": b"a\r\nc\r\n", "é": b"y\n", "run": b"go\r\n"}
    new |= {"to": old["from"]}
    git("init")
    stage(old)
    git("add", "-A")
    start = git("write-tree").decode().strip()
    stage(new)
    (root / "run").chmod(0o755)
    git("add", "-A")
    patch = git("diff", "--cached", "-M", context, start).decode()
    stage(old)
    assert execute(engine, "apply_patch", patch=patch).error is None
    assert tree(root) == new and os.access(root / "run", os.X_OK)


texts = st.lists(st.sampled_from(["a", "b", "-- ", " ", "\n", "\n", "\n"]), max_size=25).map(
    "".join
)


@settings(max_examples=300)
@given(texts, texts)
def test_the_diff_of_an_edit_is_a_patch_that_makes_it(old, new):
    assume(old != new)
    diff = unified_diff(old, rewrite(old, 0, len(old), new))
    [patch] = parse_patch(diff_header("a", "a") + diff.hunks, bool)
    splices, _ = apply_hunks(Source("a", old, lambda: None), patch.hunks)
    assert apply_splices(old, splices) == new


@pytest.mark.parametrize(
    ("tool", "arguments", "shown"),
    [
        ("apply_patch", {"patch": envelope(*MANY)}, "--- a/b\n+++ b/moved/c\n@@ -1 +1 @@\n-b\r\n"),
        (
            "file_edit",
            {"path": "gone", "old": "old", "new": "x"},
            "b/gone\n@@ -1 +1 @@\n-old\n+x\n",
        ),
        ("file_write", {"path": "d/n", "content": "x\n"}, "null\n+++ b/d/n\n@@ -0,0 +1 @@\n+x\n"),
    ],
)
def test_a_preview_is_the_diff_and_changes_nothing(engine, root, files, tool, arguments, shown):
    found = find_tool(tool)
    context = Context(
        output=None,
        settings=engine.settings,
        roots=Roots([root]),
        editor=Editor(),
        cancellation=Cancellation(),
        shared=Shared(),
        jobs=None,
        store_folder=root,
        reply_by=None,
    )
    assert shown in found.preview(parse_arguments(tool, found.arguments, arguments), context)
    assert tree(root) == files
