"""A patch does all that it says and nothing else, or it is refused and changes nothing."""

import os
import random
import shutil
import subprocess

import pytest

from tests.support import execute

SOURCE = """class A:
    def run(self):
        return 1

    def save_all(self):
        return 2

    def save(self):
        return 2

class B:
    def run(self):
        return 1

def load():
    x = 1
    x = 1
    return x
"""
GIT = "diff --git a/a b/a\nindex 1234567..89abcde 100644\n--- a/a\n+++ b/a\n"
PLAIN = "--- a/a\n+++ b/a\n"
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def update(*rows):
    return "\n".join(["*** Begin Patch", "*** Update File: a", *rows, "*** End Patch"])


def files_of(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {
        path.relative_to(folder).as_posix(): (path.read_bytes(), bool(path.stat().st_mode & 0o100))
        for path in paths
    }


def put(folder, files):
    for path in folder.iterdir():
        if path.name != ".git":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    for name, (data, is_executable) in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        (folder / name).chmod(0o755 if is_executable else 0o644)


def texts(**files):
    return {name.replace("_", "/"): (text.encode(), False) for name, text in files.items()}


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (["@@ class B:", "@@ def run(self):", "-        return 1"], 13),
        (["@@ class A", "-        return 1"], 3),
        (["@@ def save", "-        return 2"], 9),
        (["@@ def save_all(self):", "     def save_all(self):", "-        return 2"], 6),
        (["@@ class B:", " def load():", "-    x = 1"], 16),
    ],
)
def test_a_hunk_lands_under_its_anchor(engine, root, rows, line):
    put(root, texts(a=SOURCE))
    assert execute(engine, "apply_patch", patch=update(*rows, "+new")).error is None
    assert (root / "a").read_text().split("\n").index("new") == line - 1


@pytest.mark.parametrize(
    ("patch", "said"),
    [
        (update("@@ def load():", "-        return 2"), "at line 6, but not under `@@ def load"),
        (update("@@ class B:", "-    return x"), "but not under `@@ class B:`"),
        (PLAIN + "@@ class B:\n-    return x\n", "but not under `@@ class B:`"),
        (update("-class B:", "*** End of File"), "but not at the end of the file"),
        (update("@@ def run(self):", "-        return 1"), "at lines 3, 13"),
        (update("@@ def run(self):", "+        pass"), "matches 2 times"),
        (update("@@ def load():", "-    x = 1"), "at lines 16, 17"),
        (update("-    return x", "*** End of File", "+y"), "comes after `*** End of File`"),
        (update("-class B:", "@@"), "has no lines under it"),
        (update("*** Update File: b", "-b"), "has no hunk under it"),
        (update("-class B:", "*** Rename File: b"), "must start with a space"),
        (update("-class B:", "*** Add File: c", "+a", "\\section{x}", "+b"), "line 6 of `patch`"),
        (update("-class B:", "*** Add File: `c`", "+a"), "must give the path bare"),
        (update("-class B:", "*** Add File: c ***", "+a"), "must give the path bare"),
        (update('*** Move to: "c d"', "-class B:"), "must give the path bare"),
        (update("-class B:", "\\relax", "+b"), "line 4 of `patch`"),
        ("*** Begin Patch\n  *** Delete File: b\n" + update("-class B:")[16:], "line 2 of"),
        ("*** Remove File: b\n" + update("-class B:"), "line 1 of"),
        (PLAIN + "@@ -11 +11,3 @@\n-class B:\n+class C:\none\ntwo\n", "line 6 of `patch`"),
        (PLAIN + "@@ -11 +11 @@\n-class B:\n+class C:\none\n", "line 6 of `patch`"),
        (PLAIN + "@@\n-class B:\n+class C:\n\none\n", "line 7 of `patch`"),
        (GIT + "@@ -16,3 +16,3 @@\n-    x = 1\n-    x = 1\n-    return x\n+    y\n", "cut short"),
        (GIT + "@@ -11,4 +11,4 @@\n-class B:\n+class C:\n     def run(self):\n", "cut short"),
        (GIT, "cut short"),
        ("diff --git a/c b/c\nnew file mode 100644\nindex 0000000..1234567\n", "cut short"),
        (PLAIN + "@@ -0,0 +1 @@\n+x\n", "is not empty"),
        (PLAIN + "@@\n-    return x\n\\ No newline at end of file\n+x\n", "has no newline"),
        ("--- a/a\n+++ b/c\n@@ -11 +11 @@\n-class B:\n+x\n", "names another file"),
        ("diff --git a/b b/b\n" + PLAIN + "@@\n-class B:\n", "names another file"),
        (update("*** Move to: b"), "a cannot move to b, which exists"),
        ("*** Add File: b/c\n+x\n*** End Patch", "cannot write b/c"),
    ],
)
def test_what_is_unclear_is_refused_with_its_line_and_reason(engine, root, patch, said):
    put(root, before := texts(a=SOURCE, b="b\n"))
    assert said in (execute(engine, "apply_patch", patch=patch).error or "")
    assert files_of(root) == before


@pytest.mark.parametrize(
    ("before", "patch", "after"),
    [
        (
            texts(a="1\n", b="2\n"),
            update("*** Move to: b", "*** Update File: b", "*** Move to: a", "-2", "+3"),
            texts(a="3\n", b="1\n"),
        ),
        (texts(a="1\n"), update("*** Move to: a/b"), texts(a_b="1\n")),
        (texts(a_b="1\n"), "*** Update File: a/b\n*** Move to: a\n*** End Patch", texts(a="1\n")),
        (
            texts(a="1\n"),
            update("*** Move to: b", "*** Add File: a", "+2"),
            texts(a="2\n", b="1\n"),
        ),
        (texts(a="1\n"), PLAIN + "@@ -1 +1 @@\n-1\n+\ufeff1\n", texts(a="\ufeff1\n")),
        (texts(a="\ufeff1\n"), PLAIN + "@@ -1 +1 @@\n-\ufeff1\n+\ufeff2\n", texts(a="\ufeff2\n")),
        (texts(a="1\n2\n"), PLAIN + "@@ -1,7 +1,7 @@\n-1\n+3\n 2\n", texts(a="3\n2\n")),
        (texts(a="1\n"), f"Here:\n```diff\n{PLAIN}@@\n-1\n+2\n```\nDone.\n", texts(a="2\n")),
    ],
)
def test_an_ordinary_patch_is_applied(engine, root, before, patch, after):
    put(root, before)
    assert execute(engine, "apply_patch", patch=patch).error is None
    assert files_of(root) == after


def test_a_mark_that_would_go_stops_the_whole_patch(engine, root):
    put(root, before := texts(a="\ufeff1\n", b="b\n"))
    patch = "--- a/b\n+++ b/b\n@@\n-b\n+c\n" + PLAIN + "@@ -1 +1 @@\n-\ufeff1\n+1\n"
    assert "byte order mark" in execute(engine, "apply_patch", patch=patch).error
    assert files_of(root) == before


def test_a_late_failure_puts_swapped_and_replaced_files_back(engine, root):
    put(root, before := texts(a="1\n", b="2\n", c="3\n", d_e="4\n", d_kept="5\n"))
    swap = ["*** Move to: b", "-1", "+9", "*** Update File: b", "*** Move to: a"]
    others = ["*** Delete File: c", "*** Add File: c/x", "+x", "*** Delete File: d/e"]
    assert execute(
        engine, "apply_patch", patch=update(*swap, *others, "*** Add File: d", "+")
    ).error
    assert files_of(root) == before


def test_a_declaration_does_not_widen_an_anchor(engine, root):
    put(root, texts(a="int f();\nint f()\n{\n  a;\n}\nint g()\n{\n  b;\n}\n"))
    assert "but not under" in execute(engine, "apply_patch", patch=update("@@ f(", "-  b;")).error


NAMES = ["a", "a/x", "b", "b/new", "b/b", "src/é.py", "with space", "i/w", 'q"x', "d/e/f", "d"]
LINES = ["", "-- a", "++ b", "-- ", "@@ x", "\\sec", "}", "def f():", "    x", "\tx", "é", "*** y"]


def random_text(source):
    lines = [
        source.choice(LINES) if source.random() < 0.6 else f"line {source.randrange(999)}"
        for _ in range(source.choice([0, 1, 3, 12, 25]))
    ]
    end = source.choice(["\n", "\n", "\n", "\r\n"])
    return (end.join(lines) + (end if lines and source.random() < 0.8 else "")).encode()


def add(files, name, entry):
    """A file takes the place of a folder, and the other way round."""
    for other in list(files):
        if other.startswith(f"{name}/") or name.startswith(f"{other}/"):
            del files[other]
    files[name] = entry


def changed(files, source):
    files = dict(files)
    for _ in range(source.randint(2, 4)):
        kind = source.choice(["edit", "edit", "edit", "add", "delete", "move", "swap", "mode"])
        if kind == "add" or not files:
            add(files, source.choice(NAMES), (random_text(source), False))
            continue
        name, other = source.choice(sorted(files)), source.choice(sorted(files))
        data, is_executable = files[name]
        if kind == "edit":
            lines = data.splitlines(keepends=True)
            for _ in range(2):
                at = source.randint(0, len(lines))
                lines[at : at + source.randint(0, 2)] = random_text(source).splitlines(True)[:3]
            files[name] = (b"".join(lines), is_executable)
        elif kind == "delete":
            del files[name]
        elif kind == "move":
            add(files, source.choice(NAMES), files.pop(name))
        elif kind == "swap":
            files[name], files[other] = files[other], files[name]
        else:
            files[name] = (data, not is_executable)
    return files


def git(folder, *words, given=None):
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *words]
    return subprocess.run(command, cwd=folder, env=environment, input=given, capture_output=True)


def history(folder, seed):
    """Three commits of generated files. Returns the first and the last."""
    source = random.Random(seed)
    trees = [changed(changed({}, source), source)]
    for name in source.sample(NAMES, 3):
        add(trees[0], name, (random_text(source), False))
    trees += [middle := changed(trees[0], source), changed(middle, source)]
    folder.mkdir()
    git(folder, "init")
    for tree in trees:
        put(folder, tree)
        git(folder, "add", "-A")
        git(
            folder, "commit", "--allow-empty", "-m", "Change\n\n- a point\n+ another\n\nindex of it"
        )
    return trees[0], trees[-1]


FORMS = [
    "diff HEAD~2",
    "diff -U0 HEAD~2",
    "diff -U1 --no-renames HEAD~2",
    "diff --no-prefix HEAD~2",
    "-c diff.mnemonicPrefix=true diff HEAD~2",
    "-c core.quotePath=false diff --src-prefix=old/ --dst-prefix=new/ HEAD~2",
    "-c diff.suppressBlankEmpty=true diff HEAD~2",
    "format-patch --stdout HEAD~2",
    "log -p --reverse HEAD~2..",
]
SEEDS = range(int(os.environ.get("TOOLGIST_PATCH_SEEDS", 8)))


@needs_git
@pytest.mark.parametrize("seed", SEEDS)
def test_each_form_that_git_writes_leads_to_its_tree(engine, root, tmp_path, seed):
    old, new = history(tmp_path / "repository", seed)
    for form in FORMS:
        patch = git(tmp_path / "repository", *form.split()).stdout.decode()
        put(root, old)
        error = execute(engine, "apply_patch", patch=patch).error
        assert (files_of(root), error if old != new else None) == (new, None), patch


@pytest.mark.skipif(not shutil.which("diff"), reason="needs diff")
@pytest.mark.parametrize("seed", SEEDS)
def test_what_diff_writes_leads_to_its_tree(engine, root, tmp_path, seed):
    source = random.Random(seed)
    old, new = (
        {name: (random_text(source) or b"x\n", False) for name in source.sample(NAMES[4:10], 4)}
        for _ in range(2)
    )
    for name, tree in (("old", old), ("new", new)):
        (tmp_path / name).mkdir()
        put(tmp_path / name, tree)
    patch = subprocess.run(["diff", "-ruN", "old", "new"], cwd=tmp_path, capture_output=True).stdout
    put(root, old)
    assert execute(engine, "apply_patch", patch=patch.decode()).error is None
    assert files_of(root) == new


def damaged(patch):
    rows = patch.splitlines(keepends=True)
    for at, row in enumerate(rows):
        before, after = b"".join(rows[:at]), b"".join(rows[at + 1 :])
        yield before, f"cut before line {at + 1}"
        for middle in (b"", row[1:], row * 2):
            yield before + middle + after, f"line {at + 1}, {row}, becomes {middle}"


@needs_git
@pytest.mark.parametrize("seed", SEEDS[: max(2, len(SEEDS) // 4)])
def test_a_damaged_patch_is_refused_or_does_what_it_still_says(engine, root, tmp_path, seed):
    old, new = history(repository := tmp_path / "repository", seed)
    form = [FORMS[0], FORMS[1], FORMS[2]][seed % 3]
    put(root, old)
    for patch, damage in damaged(git(repository, *form.split()).stdout):
        if execute(engine, "apply_patch", patch=patch.decode(errors="replace")).error:
            assert files_of(root) == old
            continue
        result, said = files_of(root), [new]
        put(root, old)
        for flags in ([], ["--recount"]) if result != new else ():
            put(repository, old)
            if not git(repository, "apply", "--unidiff-zero", *flags, given=patch).returncode:
                said.append(files_of(repository))
        assert result in said, f"{damage} in\n{patch.decode()}"
