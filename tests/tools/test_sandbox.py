import os
import shutil
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from attrs import evolve

from tests.support import execute, make_engine
from toolgist.settings import Settings
from toolgist.settings.layers import apply_layer
from toolgist.system import landlock, sandbox

NO_BUBBLEWRAP = sandbox._Bubblewrap(problem="it is not installed: install bubblewrap")
WAYS = [{}, {"session": "s"}, {"terminal": True, "wait_for": "never"}]


@pytest.fixture(params=["bubblewrap", "Landlock"])
def confined(request, monkeypatch, root, state):
    """Makes engines whose sandbox is of each kind in turn."""
    if request.param == "Landlock":
        monkeypatch.setattr(sandbox, "_bubblewrap", lambda _: NO_BUBBLEWRAP)
    if sandbox.sandbox_means()[0] != request.param:
        pytest.skip(f"needs {request.param}")
    engines = []

    def make(mode="workspace", store=state, **settings):
        engines.append(make_engine(root, store, sandbox=mode, **settings))
        return engines[-1]

    make.kind = request.param
    yield make
    for engine in engines:
        engine.close()


def bash(engine, command, **more):
    return execute(engine, "bash", command=command, **more)


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_a_command_and_its_children_write_only_to_the_roots(confined, root, way):
    (outside := root.parent / "outside").write_text("old")
    (root / "link").symlink_to(outside)
    (extra := root.parent / "extra").mkdir()
    engine = confined(extraRoots=[str(extra)])
    allowed = f"mkdir d; echo a > d/f; mv d/f f; touch {extra}/f $(mktemp) >/dev/null; cat link"
    assert bash(engine, f"sh -ec '{allowed}'", **way).status == "ok"
    assert (root / "f").exists() and (extra / "f").exists()
    for attempt in ("echo b > link", "touch ../new", "rm ../outside", "truncate -s0 ../outside"):
        result = bash(engine, f"sh -c '{attempt}'", **way)
        assert result.status == "failed" and "the sandbox is the likely cause" in result.llm_content
    assert outside.read_text() == "old" and not (root.parent / "new").exists()


def test_read_only_leaves_just_the_temporary_folder_which_ends_with_the_daemon(confined, root):
    engine = confined("read-only")
    assert "only to $TMPDIR" in bash(engine, "touch f").llm_content
    made = bash(engine, "mktemp").llm_content.strip()
    assert (root / made).exists() and not (root / "f").exists()
    engine.close()
    assert not (root / made).exists()


def test_the_store_and_the_settings_are_safe_even_inside_a_root(confined, root, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(root / "config"))
    engine = confined(store=root / "local" / "state")
    attempts = ["rm -r local/state/*", "mv local old", "touch config/toolgist/config.toml"]
    results = [bash(engine, attempt) for attempt in attempts]
    assert [result.status for result in results] == ["failed"] * 3
    assert not (root / "config" / "toolgist" / "config.toml").exists()
    assert engine.store.record(results[0].id).status == "failed"
    assert confined.kind == "bubblewrap" or "install bubblewrap" in results[0].error


def test_a_link_to_the_settings_that_a_command_could_replace_is_refused(
    confined, root, monkeypatch
):
    (root / "config").symlink_to(root.parent)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(root / "config"))
    assert "from being replaced" in bash(confined(), "rm config").error


@pytest.mark.parametrize("network", [False, True])
def test_there_is_a_network_only_with_the_setting(confined, network):
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = f": </dev/tcp/127.0.0.1/{server.getsockname()[1]}"
        result = bash(confined(sandboxNetwork=network), command)
    assert result.success == network
    assert network or "sandboxNetwork is false" in result.llm_content


@pytest.mark.parametrize("layout", ["subfolder", "linked worktree"])
def test_a_commit_outside_the_roots_gets_a_note_whose_cure_works(confined, root, layout):
    git = "git -c user.name=Dev -c user.email=dev@example.com"
    top = root.parent if layout == "subfolder" else root.parent / "main"
    setup = f"git init -q {top}; {git} -C {top} commit -q --allow-empty -m first"
    if layout == "linked worktree":
        setup += f"; git -C {top} worktree add -q {root}"
    subprocess.run(setup, shell=True, check=True)
    commit = f"touch f; git add f && {git} commit -qm second"
    assert f"add {top}/.git to the setting extraRoots" in bash(confined(), commit).llm_content
    assert bash(confined(extraRoots=[f"{top}/.git"]), commit).status == "ok"


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_a_cache_that_cannot_be_made_is_named(confined, root):
    (root / "package.json").write_text('{"name": "a", "version": "1.0.0"}')
    cache = root.parent / "cache"
    assert f"holds {cache}" in bash(confined(), f"npm pack --cache {cache}").llm_content
    assert "sandbox" not in bash(confined(), "mkdir absent/a; cat /absent").llm_content


@pytest.mark.parametrize("is_link", [False, True])
def test_programs_on_path_under_run_are_kept_and_the_rest_is_hidden(
    confined, root, monkeypatch, is_link
):
    run = root.parent / "run"
    monkeypatch.setattr(sandbox, "_RUN", run)
    home = root.parent / "installed" if is_link else run / "user" / "node"
    (run / "user").mkdir(parents=True)
    (run / "user" / "socket").touch()
    (home / "bin").mkdir(parents=True)
    (home / "bin" / "greet").write_text("echo hi")
    (home / "bin" / "greet").chmod(0o755)
    if is_link:
        (run / "user" / "node").symlink_to(home)
    monkeypatch.setenv("PATH", f"{run}/user/node/bin:{os.environ['PATH']}")
    shown = bash(confined(), f"greet; ls {run}/user").llm_content
    assert shown == "hi\nnode\n" or (confined.kind, shown) == ("Landlock", "hi\nnode\nsocket\n")


@pytest.mark.skipif(sys.platform != "linux", reason="there is a sandbox only on Linux")
def test_a_bubblewrap_that_apparmor_stops_is_not_called_missing(root, monkeypatch):
    (root / "bwrap").write_text("#!/bin/sh\necho 'bwrap: setting up uid map: denied' >&2; exit 1")
    (root / "bwrap").chmod(0o755)
    (root / "restricted").write_text("1\n")
    monkeypatch.setenv("PATH", str(root))
    monkeypatch.setattr(sandbox, "_APPARMOR", root / "restricted")
    monkeypatch.setattr(landlock, "is_available", lambda: True)
    means, why = sandbox.sandbox_means((root / "unused",))
    assert means == "Landlock" and "uid map" in why and "AppArmor" in why and "install" not in why


def test_an_ordinary_failure_is_not_blamed_on_it(confined):
    assert bash(confined(), "echo no; exit 3").llm_content == "exit code 3\nno\n"


def test_ctrl_c_reaches_the_program_and_does_not_end_the_sandbox(confined):
    engine = confined()
    python = bash(engine, f"{sys.executable} -q", terminal=True, wait_for=">>> ")
    typed = execute(engine, "bash_input", id=python.id, text="\x03", wait_for="KeyboardInterrupt")
    assert typed.status == "running" and "matched]" in typed.llm_content
    assert "42" in execute(engine, "bash_input", id=python.id, text="6*7\n").llm_content


def test_what_was_started_before_the_setting_does_not_escape_it(confined, root):
    engine = confined("off")
    bash(engine, "a=1", session="s")
    terminal = bash(engine, "sh", terminal=True)
    engine.settings = evolve(engine.settings, sandbox="read-only")
    assert "the sandbox has changed" in bash(engine, "touch f", session="s").llm_content
    assert "not typed" in execute(engine, "bash_input", id=terminal.id, text="touch f\n").error
    assert not (root / "f").exists()


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize(("platform", "reason"), [("linux", "Landlock"), ("darwin", "on Linux")])
def test_with_no_sandbox_to_be_had_nothing_runs(monkeypatch, root, state, way, platform, reason):
    monkeypatch.setattr(sandbox, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(sandbox, "_bubblewrap", lambda _: NO_BUBBLEWRAP)
    monkeypatch.setattr(landlock, "is_available", lambda: False)
    engine = make_engine(root, state, sandbox="workspace")
    error = bash(engine, "touch ran", **way).error
    engine.close()
    assert error.startswith("not run") and reason in error and not (root / "ran").exists()


def test_a_misspelled_setting_confines():
    problems = []
    assert apply_layer(Settings(), {"sandbox": "workspce"}, problems).sandbox == "read-only"
    assert "workspace" in problems[0]
