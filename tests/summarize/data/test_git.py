"""The git families, on what the real git prints."""

import os
import re
import subprocess

import pytest

from tests.search.workspace import write
from tests.support import format_output, make_engine

MODULES = [f"pkg/module_{n}.py" for n in range(120)]
SOURCE = "import log\n\n\ndef work(job):\n    log.warn('{name}')\n    return job.run(retries=3)\n"


@pytest.fixture
def git(root):
    """Runs git in a repository of like modules, and gives what it printed and its exit code."""
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "LC_ALL": "C"}

    def run(*arguments):
        command = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", *arguments]
        done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
        return done.stdout + done.stderr, done.returncode

    write(root, {name: SOURCE.format(name=name) for name in MODULES})
    run("init", "-b", "main")
    run("add", ".")
    run("commit", "-m", "Start")
    return run


@pytest.fixture
def summary(engine, git):
    def run(*arguments, **params):
        output, code = git(*arguments)
        return format_output(engine, output, f"git {' '.join(arguments)}", exit_code=code, **params)

    return run


def edit(root, names, old, new):
    write(root, {name: (root / name).read_text().replace(old, new) for name in names})


@pytest.mark.parametrize(
    ("old", "new", "folded"),
    [("warn", "warning", "[119 changes are only warn → warning]"), ("'", '"', "are only ' → \"]")],
)
def test_one_real_change_shows_among_mechanical_ones(summary, root, old, new, folded):
    edit(root, MODULES, old, new)
    edit(root, MODULES[77:78], "retries=3", "retries=0")
    result = summary("diff")
    assert result.message.content == "120 files changed, +121 -121"
    assert result.metadata.data == {"files": 120, "added": 121, "removed": 121}
    for fact in (
        folded,
        "pkg/module_77.py +2 -2",
        "+    return job.run(retries=0)",
        "more files in",
    ):
        assert fact in result.llm_content


def test_a_commit_names_its_subject_and_each_files_fate(summary, git, root):
    write(root, {"big.lock": "x = 1\n" * 999, "a b.sql": "-- note\n++ x\n", "logo": b"\0\1"})
    git("mv", MODULES[0], "moved.py")
    git("rm", MODULES[1])
    git("add", ".")
    git("commit", "-m", "Tidy up", "-m", "For a reason.")
    text = summary("show").llm_content
    assert '"Tidy up": 5 files changed (3 new, 1 renamed, 1 deleted), +1001 -6\n' in text
    assert "x = 1" not in text
    for fact in ("For a reason.", "a b.sql new +2 -0", "logo new binary", "moved.py renamed from"):
        assert fact in text


def test_a_diff_cut_short_or_followed_by_a_word_keeps_that_word(engine, git, root):
    edit(root, MODULES, "warn", "warning")
    output = git("diff")[0][:-60] + "\nchecked\n"
    assert (
        "\nchecked\n" in format_output(engine, output, "git diff | head; echo checked").llm_content
    )


@pytest.mark.parametrize("options", [(), ("--oneline", "--graph"), ("--stat",), ("-p",)])
def test_a_log_keeps_the_newest_the_oldest_and_the_notable(summary, git, options):
    for n in range(15):
        subject = 'Revert "Cache prices"' if n == 2 else f"Step {n} of a long and winding migration"
        git("commit", "--allow-empty", "-m", subject)
    text = summary("log", *options, max_chars=600).llm_content
    assert text.startswith("16 commits")
    for fact in ("Step 14 ", 'Revert "Cache prices"', " Start", " commits]\n"):
        assert fact in text


def test_a_short_log_with_patches_shows_their_changes(summary, git, root):
    edit(root, MODULES[:1], "retries=3", "retries=9")
    git("commit", "-am", "Retry more")
    assert "+    return job.run(retries=9)" in summary("log", "-p").llm_content


@pytest.fixture
def diverged(git, root):
    git("checkout", "-b", "other")
    edit(root, MODULES, "import log", "import logging")
    edit(root, MODULES[5:6], "retries=3", "retries=5")
    git("commit", "-am", "Theirs")
    git("checkout", "main")
    edit(root, MODULES, "retries=3", "retries=4")
    git("rm", "-f", MODULES[9])
    git("commit", "-am", "Ours")


def test_a_merge_lists_its_conflicts_and_so_does_the_status(summary, diverged):
    merge = summary("merge", "other")
    assert merge.llm_content.startswith("exit code 1\n2 conflicts (1 content, 1 modify/delete)\n")
    assert "Automatic merge failed" in merge.llm_content
    for result in (merge, summary("status"), summary("status", "-sb")):
        assert {finding.path for finding in result.metadata.findings} == {MODULES[5], MODULES[9]}
        assert MODULES[5] in result.llm_content
        assert MODULES[9] in result.llm_content
    assert result.message.content == "main: 2 conflicted, 118 staged"
    [marker] = summary("diff").metadata.findings
    assert (marker.path, marker.line) == (MODULES[5], 6)


def test_a_diffstat_gives_its_totals_and_largest_changes(summary, root):
    edit(root, MODULES, "warn", "warning")
    write(root, {MODULES[50]: "rewritten\n" * 90})
    text = summary("diff", "--stat").llm_content
    assert text.startswith("120 files changed, 209 insertions(+), 125 deletions(-); the")
    assert "pkg/module_50.py | 96\n" in text


def test_a_large_change_shows_both_of_its_sides(summary, root):
    for n, name in enumerate(MODULES[:12]):
        write(root, {name: "".join(f"        new_{n}_{k} =   {k}\n" for k in range(80))})
    text = summary("diff").llm_content
    changes = text.split("\n@@ ")[1:]
    assert changes and all("\n-" in part and "\n+        new_" in part for part in changes)
    assert " =   0\n" in text and " added]" in text


def test_a_dedent_among_reformatting_is_shown(summary, git, root):
    loop = "for job in jobs:\n    run(job)\n    report()\n"
    write(root, {MODULES[60]: loop})
    git("commit", "-am", "Loop")
    edit(root, MODULES, "'", '"')
    edit(root, MODULES[60:61], "    report", "report")
    assert "\n-    report()\n+report()\n" in summary("diff").llm_content


def test_spaces_are_cosmetic_only_in_languages_where_they_are(engine):
    change = "--- a/{0}.sh\n+++ b/{0}.sh\n@@ -1 +1 @@\n-rm -r /tmp/{0}\n+rm -r / tmp/{0}\n"
    text = format_output(engine, "".join(map(change.format, range(60))), "git diff").llm_content
    assert "+rm -r / tmp/0\n" in text and "spaces" not in text


def test_a_change_of_line_endings_is_said(engine):
    output = "--- a\n+++ b\n@@ -1,2 +1,2 @@\n-one\r\n-two\r\n+one\n+two\n"
    assert "CRLF" in format_output(engine, output, "diff -u a b", exit_code=1).llm_content
    output = "--- a\n+++ b\n@@ -1 +1 @@\n-one\n\\ No newline at end of file\n+one\n"
    assert "CRLF" not in format_output(engine, output, "diff -u a b", exit_code=1).llm_content


def test_a_log_with_stats_names_the_files(summary, git, root):
    for n in range(40):
        write(root, dict.fromkeys(MODULES[3 * n : 3 * n + 3], f"{n}\n"))
        git("commit", "-am", f"Step {n} of a long and winding migration")
    assert "files in pkg/: module_117.py, module_118.py, module_119.py" in (
        summary("log", "--stat").llm_content
    )


def test_each_title_of_a_one_line_log_stands_above_its_own_patch(engine):
    def commit(title):
        added = "".join(f"+{title} line {number}\n" for number in range(100))
        return f"1a2b3c4 {title}\ndiff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -0,0 +1,100 @@\n{added}"

    output = commit("first") + commit("second")
    text = format_output(engine, output, "git log -p --oneline").llm_content
    assert text.startswith("1 file changed, +200")
    assert text.index("+first line") < text.index("1a2b3c4 second") < text.index("+second line")


def test_a_breakpoint_far_down_a_new_file_is_shown_and_the_rest_is_counted(summary, git, root):
    lines = [f"value_{n} = {n}\n" for n in range(8000)]
    lines[7000] = "breakpoint()\n"
    write(root, {"new.py": "".join(lines)})
    git("add", ".")
    text = summary("diff", "--cached").llm_content
    assert "\n+breakpoint()\n[…7008-8006: 999 added]" in text
    left_out = sum(map(int, re.findall(r": (\d+) added]", text)))
    assert left_out + text.count("\n+") == 8000


def change(path, old, new):
    return f"--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-{old}\n+{new}\n"


def test_a_space_within_a_string_shows_among_changes_of_quotes(engine):
    changes = [change(f"m{n}.js", f"run('step {n}')", f'run("step {n}")') for n in range(60)]
    changes[41] = change("m41.js", "run(`clean ${dir}/tmp`)", "run(`clean ${dir} /tmp`)")
    text = format_output(engine, "".join(changes), "git diff").llm_content
    assert "\n+run(`clean ${dir} /tmp`)\n" in text and "[59 changes are only ' → \"]" in text


@pytest.mark.parametrize("alone", [True, False])
def test_a_vendored_file_is_shown_or_the_reason_is(engine, alone):
    output = "".join(change(f"node_modules/x/{n}.js", "a" * 300, f"{n} " * 150) for n in range(20))
    output += "" if alone else change("app.js", "one", "two")
    text = format_output(engine, output, "git diff").llm_content
    assert ("\n+0 0 0" in text) if alone else ("0.js +1 -1 (generated: gets room last) […]" in text)


@pytest.mark.parametrize("budget", [2000, 8000, 40_000])
def test_a_diff_fills_its_room_and_accounts_for_every_changed_line(root, tmp_path, git, budget):
    for name in MODULES[:8]:
        write(root, {name: "".join(f"step_{k} = run({k}, slowly=True)\n" for k in range(300))})
    git("commit", "-am", "Steps")
    for n, name in enumerate(MODULES[:8]):
        edit(root, [name], "0, slowly=True)\n", f"0, slowly={n})\nlog({n})\n")
    output, engine = git("diff")[0], make_engine(root, tmp_path / "own", hardCap=budget)
    text = format_output(engine, output, "git diff", max_chars=budget).llm_content
    engine.close()
    assert len(output) > budget >= len(text) > budget * 0.95
    counted = re.findall(r"(\d+) added]|(?m:\+(\d+) -\d+ \[…]$)", text)
    assert sum(int(a or b) for a, b in counted) + text.count("\n+") == 8 * 60
    new = (root / MODULES[0]).read_text().split("\n")
    for number, line in re.findall(r"@@ line (\d+).*\n (.*)", text):
        assert new[int(number) - 1] == line


def test_a_graph_keeps_its_branches(summary, git):
    git("checkout", "-b", "side")
    git("commit", "--allow-empty", "-m", "Unmerged")
    git("checkout", "main")
    for n in range(80):
        git("commit", "--allow-empty", "-m", f"Step {n} of a long and winding migration")
    text = summary("log", "--graph", "--oneline", "--all").llm_content
    assert re.search(r"\n(?:\| \*|\* \|?) \w+ Unmerged\n", text) and "\n|/\n" in text


@pytest.mark.parametrize(
    ("staged", "conflicted", "modified", "both"),
    [
        (
            "Zum Commit vorgemerkt:",
            "Nicht zusammengeführte Pfade:",
            "geändert:",
            "von beiden geändert:",
        ),
        (
            "Modifications validées :",
            "Chemins non fusionnés :",
            "modifié :",
            "modifié des deux côtés :",
        ),
        ("要提交的变更\uff1a", "未合并的路径\uff1a", "修改\uff1a", "双方修改\uff1a"),
    ],
)
def test_a_small_group_of_a_status_comes_whole_in_any_language(
    engine, staged, conflicted, modified, both
):
    lines = ["main", staged, *(f"\t{modified}   {name}" for name in MODULES[5:]), "", conflicted]
    lines += ["  (git add)", *(f"\t{both}   {name}" for name in MODULES[:5])]
    text = format_output(engine, "\n".join(lines), "git status").llm_content
    assert f"{both[:-1].strip()} (5): {', '.join(MODULES[:5])}\n" in text


def test_a_diff_by_words_is_not_counted_by_lines(summary, root):
    edit(root, MODULES, "warn", "warning")
    assert "+0 -0" not in summary("diff", "--word-diff").llm_content


def test_a_commit_whose_patch_had_no_room_is_marked(summary, git, root):
    for n in range(40):
        write(root, {MODULES[n]: f"value = {n}\n"})
        git("commit", "-am", f"Step {n}")
    assert " Step 20 […]\n" in summary("log", "-p").llm_content


def test_a_commits_repeated_change_is_counted_once_and_its_other_hunks_too(summary, git, root):
    edit(root, MODULES, "warn", "warning")
    git("commit", "-am", "Rename")
    text = summary("log", "-p").llm_content
    assert text.count("[120 changes are only warn → warning]") == 1 and " hunks]\n" in text


def test_a_binary_file_of_a_recursive_diff_is_a_file_of_its_own(engine):
    output = "diff -ru a/x.c b/x.c\n" + change("x.c", "one " * 400, "two " * 400)
    output += "Binary files a/logo.png and b/logo.png differ\n"
    text = format_output(engine, output, "diff -ru a b", exit_code=1).llm_content
    assert "\nb/x.c +1 -1\n" in text and "\nb/logo.png binary\n" in text


def test_each_file_of_a_series_stands_under_its_own_subject(summary, git, root):
    for n in range(30):
        write(root, {MODULES[n]: f"value = {n}\n" * (1 + n % 7)})
        git("commit", "-am", f"Step {n}")
    result = summary("format-patch", "-30", "--stdout")
    named = re.findall(r"Step (\d+).*\npkg/module_(\d+)\.py \+", result.llm_content)
    assert result.metadata.summarizer == "git-diff" and len(named) > 5
    assert result.llm_content.startswith("30 files changed")
    assert all(step == module for step, module in named)


def test_a_diff_in_the_old_form_has_an_end_that_comes_with_its_file(engine):
    hunks = "".join(f"{n}c{n}\n<     raise Error({n})\n---\n>     pass\n" for n in range(1, 99))
    output = "".join(f"diff -r a/{name} b/{name}\n{hunks}" for name in ("x.py", "y.py"))
    text = format_output(engine, output, "diff -r a b | cat").llm_content
    assert text.startswith("786 lines\ndiff -r a/x.py") and "\ndiff -r a/y.py b/y.py\n[…" in text
    # Among many headers none is odd, so the mark names the file.
    hunks = hunks[: hunks.index("40c40")]
    output = "".join(f"diff -r a/{n}.py b/{n}.py\n{hunks}" for n in range(80))
    assert ": then in b/79.py]" in format_output(engine, output, "diff -r a b | cat").llm_content
