"""Starts the VS Code extension's own tests, which are in editors/vscode/test."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from toolgist import __version__
from toolgist.settings.readers import READERS

EXTENSION = Path(__file__).parents[2] / "editors" / "vscode"
MANIFEST = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))


@pytest.fixture
def npm_run(require_program):
    npm = require_program("npm")
    if not (EXTENSION / "node_modules").is_dir():
        stop = pytest.fail if os.environ.get("TOOLGIST_REQUIRE_EDITORS") == "1" else pytest.skip
        stop("run `npm install` in editors/vscode first")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(*words):
        ended = subprocess.run(
            [npm, "run", "--silent", *words],
            cwd=EXTENSION,
            env={**os.environ, "PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=1200,
        )
        assert ended.returncode == 0, ended.stdout
        return ended.stdout

    return run


def test_the_extension_has_the_daemons_version():
    assert MANIFEST["version"] == __version__


def test_every_setting_is_offered_and_none_to_a_workspace():
    settings = MANIFEST["contributes"]["configuration"]["properties"]
    # The agents' adapters alone use passCommands, and read it from the user's file.
    own = {"path", "inlineSummary", "runTimeoutSeconds"}
    assert {name.split(".")[1] for name in settings} == {*READERS, *own} - {"passCommands"}
    assert {setting["scope"] for setting in settings.values()} <= {"application", "machine"}
    assert MANIFEST["capabilities"]["untrustedWorkspaces"]["supported"] is False


def test_the_declared_tools_are_the_daemons(npm_run):
    npm_run("tools", "--", "--check")


def test_the_extensions_units(npm_run):
    npm_run("test")


def test_the_packaged_extension_in_a_real_editor(npm_run, require_program):
    require_program("code-server")
    require_program("chromium")
    assert "All steps passed." in npm_run("test:editor")
