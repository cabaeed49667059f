"""Which files count, for each engine and for the walk, with git as the witness."""

import random
import shutil
import subprocess
import sys

import pytest

from tests.search.workspace import files_with, lines_of, write

FILES = [
    *("a.log", "keep.log", "a.py", "#x", "sp ace", "build/a.py", "doc/build", "data/keep"),
    *("data/big", "src/a.log", "src/a.py", "src/gen/a.py", "src/gen/b.log", "src/build/a.py"),
]
RULES = [
    {".gitignore": "*.log\n!keep.log\n"},
    {".gitignore": "build/\n"},
    {".gitignore": "/build\nsrc/gen\n"},
    {".gitignore": "data/**\n!data/keep\n"},
    {".gitignore": "data/*\n!data/keep\n"},
    {".gitignore": "data/\n!data/keep\n"},
    {".gitignore": "\ufeff*.py\r\n# comment\r\n\\#x\r\nsp ace  \r\n[bad\r\n"},
    {".gitignore": "**/gen/*.py\n?.[k-m]og\n"},
    {".gitignore": "*.log\n", "src/.gitignore": "!a.log\n/a.py\n!gen/\n"},
    {".gitignore": "src/gen/*.log\n", "src/.gitignore": "gen/a.py\n"},
    {".git/info/exclude": "*.py\n", ".gitignore": "!src/a.py\n"},
]


@pytest.mark.parametrize("rules", RULES)
def test_the_files_are_those_that_git_sees(engine, root, rules):
    git(root, "init")
    write(root, {**dict.fromkeys(FILES, "found\n"), **rules})
    command = ["git", "-c", "core.excludesFile=", "ls-files", "-oz", "--exclude-standard"]
    seen = subprocess.check_output(command, cwd=root, text=True).split("\0")[:-1]
    searched = [name for name in seen if name in FILES]
    assert files_with(engine, "found") == searched
    assert files_with(engine, "found", path="src") == [n for n in searched if n.startswith("src/")]
    assert lines_of(engine, "glob", pattern="*") == seen


def test_rules_hold_outside_a_repository_but_not_from_above_the_workspace(engine, root):
    write(root.parent, {".gitignore": "*.py\n"})
    write(root, {".gitignore": "*.log\n", ".ignore": "*.py\n", "s/a.log": "x", "s/a.py": "x"})
    assert files_with(engine, "x") == files_with(engine, "x", path="s") == ["s/a.py"]


@pytest.mark.parametrize(("outer", "found"), [("root/*.py\n", ["b"]), ("*\n", ["a.py", "b"])])
def test_a_repository_round_the_workspace_counts_unless_it_ignores_it(engine, root, outer, found):
    write(root.parent, {".git/HEAD": "", ".gitignore": outer})
    write(root, {".gitignore": "*.log\n", "a.log": "x", "a.py": "x", "b": "x"})
    assert files_with(engine, "x") == found


@pytest.mark.parametrize(
    "rules", [{".gitignore": "env"}, {".gitignore": "env/*"}, {"env/.gitignore": "*"}]
)
def test_naming_an_ignored_folder_searches_it(engine, root, rules):
    write(root, {"env/lib/a.py": "x", **rules})
    assert files_with(engine, "x") == []
    for path in ("env", "env/lib", "env/lib/a.py"):
        assert files_with(engine, "x", path=path) == ["env/lib/a.py"]


def git(folder, *arguments):
    if not shutil.which("git"):
        pytest.skip("needs git")
    identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize(
    "files",
    [
        {"config/git/ignore": "*.log\n"},
        {"gitconfig": "[core]\n\texcludesFile = ~/mine\n", "mine": "*.log\n"},
        {
            "gitconfig": "[include]\npath = more\n",
            "more": '[core]\nexcludesfile = "~/my rules"\n',
            "my rules": "*.log\n",
            "config/git/ignore": "*.py\n",
        },
    ],
    ids=["default", "configured", "included"],
)
def test_the_users_own_excludes_count_but_yield_to_the_repository(engine, root, monkeypatch, files):
    home = root.parent
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    git(root, "init")
    write(root, {".gitignore": "!keep.log\n", "s/a.log": "x", "s/a.py": "x", "s/keep.log": "x"})
    assert len(files_with(engine, "x")) == 3
    write(home, files)
    kept = ["s/a.py", "s/keep.log"]
    assert files_with(engine, "x") == lines_of(engine, "list_directory", path="s") == kept
    assert len(files_with(engine, "x", include_ignored=True)) == 3


def test_a_repositorys_configuration_runs_no_program(engine, root):
    write(root, {"a.log": "x", ".gitignore": "*.log"})
    git(root, "init")
    git(root, "add", "-f", "a.log")
    git(root, "config", "core.fsmonitor", f"touch '{root}/ran'; :")
    assert files_with(engine, "x") == ["a.log"]
    assert not (root / "ran").exists()


def test_a_file_is_searched_for_as_long_as_it_is_tracked(engine, root):
    write(root, {"lib/a": "x", "lib/b": "x", ".gitignore": "lib/"})
    git(root, "init")
    git(root, "add", "-f", "lib/a")
    assert files_with(engine, "x") == ["lib/a"]
    git(root, "rm", "--cached", "lib/a")
    assert files_with(engine, "x") == []


FOLDERS = ["lib", "src", "Gen", "a b", "[id]", "é"]
NAMES = ["a.js", "a.map", "a.{js,map}", "B.JS", "keep", "#x", "!y", "end ", "a*", "7", "é.js"]
GLOBS = (
    r"*|**|***|*.js|*.{js,map}|a.*|?.js|[a-b].*|[!a]*|[[:digit:]]|\#x|\!y|a\*|a**s|[bad|\[id]|gen"
    r"|Gen|lib|src|keep|é|é*|??.js|a b|end\ |keep  "
)


def generate(folder, generator, depth):
    """Makes a repository with others inside it, and gives the files that git sees in them."""
    git(folder, "init")
    git(folder, "config", "core.ignoreCase", generator.choice(["false", "false", "true"]))

    def path(parts):
        return "/".join([*generator.choices(FOLDERS, k=generator.randrange(3)), *parts])

    def rule():
        glob = "/".join(generator.choices(GLOBS.split("|"), k=generator.choice([1, 1, 1, 2, 2, 3])))
        lead = generator.choice(["", "", "", "!", "/", "**/", "!*/"])
        return lead + glob + generator.choice(["", "", "/", "\r"]) + "\n"

    files = sorted({path([generator.choice(NAMES)]) for _ in range(50)})
    write(folder, dict.fromkeys(files, "found\n"))
    for name in [".gitignore", ".git/info/exclude", *(path([".gitignore"]) for _ in range(3))]:
        write(folder, {name: "".join(rule() for _ in range(4))})
    git(folder, "--literal-pathspecs", "add", "-f", "--", *generator.sample(files, 5))
    inner, seen = path(["inner"]) + "/", []
    if depth:
        (folder / inner).mkdir(parents=True)
        seen = [inner + name for name in generate(folder / inner, generator, depth - 1)]
    command = ["git", "-c", "core.excludesFile=", "ls-files", "-coz", "--exclude-standard"]
    own = subprocess.check_output(command, cwd=folder, encoding="utf-8").split("\0")[:-1]
    return sorted([name for name in own if name != inner] + seen * (inner in own))


@pytest.mark.parametrize("seed", range(15))
def test_in_generated_trees_too_the_files_are_those_that_git_sees(engine, root, seed):
    seen = generate(root, random.Random(seed), depth=2)
    assert lines_of(engine, "glob", pattern="*") == seen
    assert files_with(engine, "found") == [name for name in seen if ".gitignore" not in name]


@pytest.mark.skipif(sys.platform != "linux", reason="others refuse such names")
def test_an_ignored_name_that_no_rule_could_spell_is_left_out(engine, root):
    write(root, {"a\nb.log": "x", b"\xff.log/a": "x", "a": "x", ".gitignore": "*.log"})
    assert files_with(engine, "x") == ["a"]


def test_a_linked_worktree_has_its_repositorys_excludes(engine, root):
    main = root.parent / "main"
    git(root.parent, "init", "main")
    git(main, "commit", "--allow-empty", "-m", "first")
    git(main, "worktree", "add", str(root))
    write(main, {".git/info/exclude": "*.log\n"})
    write(root, {"a.log": "x", "a.py": "x"})
    assert files_with(engine, "x") == ["a.py"]


def test_an_empty_git_folder_is_no_repository(engine, root):
    write(root.parent, {".gitignore": "*.py\n"})
    write(root, {".gitignore": "*.log\n", "a.py": "x", "inner/a.log": "x"})
    for folder in (root.parent, root / "inner"):
        (folder / ".git").mkdir()
    assert files_with(engine, "x") == ["a.py"]
