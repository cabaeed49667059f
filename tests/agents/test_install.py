"""`toolgist install`, `uninstall` and `doctor`, each in a scratch home."""

import json
import sys
from pathlib import Path

import pytest

from toolgist.agents import NAMES
from toolgist.agents.agent import load_agent
from toolgist.agents.documents import read_document

CLAUDE = ".claude/settings.json"
MINE = {
    "claude": {
        CLAUDE: {"env": {}, "permissions": {"allow": ["Bash(ls)"], "deny": ["Read(.env)"]}},
        ".claude.json": {"numStartups": 3, "mcpServers": {"mine": {"command": "mine"}}},
    },
    "codex": {".codex/config.toml": '# Mine\nmodel = "a"\n\n[features]\nshell_snapshot = false\n'},
    "gemini": {".gemini/settings.json": '{\r\n  // Mine\r\n  "hooks": {"AfterTool": [{}]}\r\n}'},
    "opencode": {".config/opencode/opencode.jsonc": '{\n  "permission": "ask", // Mine\n}\n'},
    "kilo": {".config/kilo/kilo.json": {"model": "mine"}},
    "copilot": {".copilot/mcp-config.json": {"mcpServers": {}}},
    "pi": {".pi/agent/mcp.json": '\ufeff{"mcpServers": {"mine": {"command": "mine"}}}'},
}


def without_what_is_left(scratch, before):
    """A script that a running agent needs stays, in its folders."""
    files = scratch.files()
    left = [file for file, data in files.items() if b"Left by `toolgist" in (data or b"")]
    gone = {str(path) for file in left for path in (file, *Path(file).parents)} - before.keys()
    return {file: data for file, data in files.items() if file not in gone}


@pytest.mark.parametrize("is_new", [True, False], ids=["never started", "in use"])
@pytest.mark.parametrize("name", NAMES)
def test_a_second_install_changes_nothing_and_uninstall_restores(scratch, name, is_new):
    for file, content in ({} if is_new else MINE[name]).items():
        scratch.write(file, content)
    before = scratch.files()
    scratch.toolgist("install", name)
    installed = scratch.files()
    assert b"read_output" in b"".join(filter(None, installed.values()))
    assert "Already installed" in scratch.toolgist("install", name)
    assert scratch.files() == installed
    scratch.toolgist("uninstall", name)
    assert without_what_is_left(scratch, before) == before


@pytest.mark.parametrize("name", NAMES)
def test_settings_as_windows_saves_them_keep_their_mark_and_line_ends(scratch, name):
    for file, content in MINE[name].items():
        text = scratch.write(file, content).read_text().removeprefix("\ufeff")
        scratch.write(file, "\ufeff" + text.replace("\n", "\r\n") + "\r\n")
    before = scratch.files()
    scratch.toolgist("install", name)
    for file in MINE[name]:
        text = (scratch.home / file).read_bytes().decode()
        assert ("toolgist" in text, text[0]) == (True, "\ufeff")
        assert "\n" not in text.replace("\r\n", "")
    scratch.toolgist("uninstall", name)
    assert without_what_is_left(scratch, before) == before


def test_the_manual_gives_each_tested_version():
    manual = (Path(__file__).parents[2] / "docs/agents.md").read_text()
    for agent in map(load_agent, NAMES):
        assert f"| {agent.title} | {agent.tested_version} |" in manual


def test_a_dry_run_shows_the_change_and_none_of_the_users_lines(scratch):
    scratch.write(CLAUDE, {"env": {"TOKEN": "secret", "LAST": "1"}})
    before = scratch.files()
    shown = scratch.toolgist("install", "claude", "--dry-run")
    assert '+    "CLAUDE_CODE_SHELL_PREFIX"' in shown
    assert ("secret" in shown, scratch.files()) == (False, before)
    scratch.toolgist("install", "claude")
    installed = scratch.files()
    assert "would remove" in scratch.toolgist("uninstall", "claude", "--dry-run")
    assert scratch.files() == installed


@pytest.mark.parametrize(
    ("name", "file", "content", "cause"),
    [
        ("claude", CLAUDE, {"env": {"CLAUDE_CODE_SHELL_PREFIX": "/audit"}}, 'already "/audit"'),
        ("claude", ".claude.json", '{"a": ', "cannot parse"),
        ("claude", CLAUDE, {"permissions": {"allow": "all"}}, "is not a list"),
        ("claude", ".claude", "a file", "Not a directory"),
        ("codex", ".codex/config.toml", "features.shell_snapshot = true", "already true"),
        ("gemini", ".gemini/settings.json", {"mcpServers": {"toolgist": {"url": "a"}}}, "already"),
        ("gemini", ".gemini/settings.json", {"tools": {"core": []}}, "not allow read_file"),
        ("opencode", ".config/opencode/plugins/toolgist.js", "mine", "not written by toolgist"),
    ],
)
def test_what_is_unreadable_or_anothers_is_left_alone(scratch, name, file, content, cause):
    scratch.write(file, content)
    before = scratch.files()
    assert cause in scratch.toolgist("install", name, code=1)
    assert scratch.files() == before


def test_a_prefix_in_the_environment_is_anothers_too(scratch):
    said = scratch.toolgist("install", "claude", code=1, env={"CLAUDE_CODE_SHELL_PREFIX": "/audit"})
    assert ("/audit" in said, scratch.files()) == (True, {})


def test_later_settings_and_a_rule_that_was_there_before_survive(scratch):
    rules = {"allow": ["mcp__toolgist__read_output"]}
    file = scratch.write(CLAUDE, {"permissions": rules})
    scratch.toolgist("install", "claude")
    settings = json.loads(file.read_text())
    scratch.write(CLAUDE, {**settings, "env": {**settings["env"], "MINE": "1"}})
    scratch.toolgist("uninstall", "claude")
    assert json.loads(file.read_text()) == {"permissions": rules, "env": {"MINE": "1"}}


def test_a_linked_file_in_a_chosen_folder_keeps_its_link_and_mode(scratch):
    target = scratch.write("dotfiles/settings.json", "{}\n")
    target.chmod(0o640)
    (scratch.home / "work").mkdir()
    (link := scratch.home / "work/settings.json").symlink_to(target)
    said = scratch.toolgist("install", "claude", env={"CLAUDE_CONFIG_DIR": str(link.parent)})
    assert "In another home that shares it" in said
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)
    assert "work/toolgist/shell-prefix" in target.read_text()
    assert (link.parent / ".claude.json").exists()


def test_the_entries_of_a_toolgist_that_has_moved_are_replaced(scratch):
    scratch.toolgist("install", "gemini")
    file = scratch.home / ".gemini/settings.json"
    current = read_document(str(file)).data
    file.write_text(file.read_text().replace(sys.executable, "/gone/python"))
    assert "out of date: toolgist install gemini" in scratch.toolgist("install")
    assert "Run: toolgist install gemini" in scratch.toolgist("doctor", code=1)
    scratch.toolgist("install", "gemini")
    assert read_document(str(file)).data == current


def test_an_install_that_lacks_the_hook_for_other_servers_is_due_again(scratch):
    scratch.toolgist("install", "claude")
    current = json.loads((scratch.home / CLAUDE).read_text())
    scratch.write(CLAUDE, {key: value for key, value in current.items() if key != "hooks"})
    assert "Run: toolgist install claude" in scratch.toolgist("doctor", code=1)
    scratch.toolgist("install", "claude")
    assert json.loads((scratch.home / CLAUDE).read_text()) == current


def test_the_list_gives_each_agents_state(scratch):
    (scratch.home / ".codex").mkdir()
    scratch.toolgist("install", "pi")
    states = {line.split()[0]: line[23:] for line in scratch.toolgist("install").splitlines()}
    assert states == dict.fromkeys(NAMES, "not found") | {
        "codex": "found, not installed: toolgist install codex",
        "pi": "installed",
    }


def test_doctor_warns_of_a_version_only_where_the_adapter_relies_on_internals(scratch):
    for name in ("claude", "pi"):
        scratch.write(f"bin/{name}", "#!/bin/sh\necho 99.1.2").chmod(0o755)
        scratch.toolgist("install", name)
    report = scratch.toolgist("doctor", env={"PATH": f"{scratch.home}/bin:/usr/bin:/bin"})
    rows = [line.split()[:2] for line in report.splitlines()]
    assert [level for level, name in rows if name == "claude"] == ["ok", "warning"]
    assert [level for level, name in rows if name in ("pi", "store")] == ["ok", "ok"]


def test_doctor_says_how_to_mend_the_store_the_settings_and_a_script(scratch):
    scratch.toolgist("install", "claude")
    (script := scratch.home / ".claude/toolgist/shell-prefix").chmod(0o600)
    scratch.write(".local/state/toolgist", "a file")
    scratch.write(".config/toolgist/config.toml", 'profile = "huge"\nrgPath = "/absent"')
    report = scratch.toolgist("doctor", code=1).splitlines()
    errors = [line for line in report if line.startswith("error")]
    mends = ["config.toml", "TOOLGIST_STATE_DIR", "rgPath", "toolgist install claude"]
    assert all(mend in error for mend, error in zip(mends, errors, strict=True))
    scratch.toolgist("install", "claude")
    assert script.stat().st_mode & 0o100
