"""The TypeScript client, as a user gets it: packed, and installed outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "protocol" / "typescript"


def run(*command, cwd, **options):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path}
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", autouse=True)
def _its_dependencies():
    if not (shutil.which("npm") and (PACKAGE / "node_modules").is_dir()):
        give_up = pytest.fail if os.environ.get("TOOLGIST_REQUIRE_EDITORS") == "1" else pytest.skip
        give_up("needs Node, and `npm install` in protocol/typescript")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("panel")
    (folder / "package.json").write_text('{"type": "module"}')
    run("npm", "pack", "--pack-destination", folder, cwd=PACKAGE)
    run("npm", "install", "--prefer-offline", "--no-audit", *folder.glob("*.tgz"), cwd=folder)
    return folder


def test_its_types_are_those_of_the_schema():
    assert run("node", "scripts/types.js", "--check", cwd=PACKAGE) == ""


def test_it_passes_its_own_tests(project):
    shutil.copy(PACKAGE / "test" / "client.test.js", project)
    assert "# fail 0\n" in run("node", "--test-reporter=tap", "client.test.js", cwd=project)


def test_the_readmes_example_type_checks_and_runs(project):
    (code,) = re.findall(r"```ts\n(.*?)```", (PACKAGE / "README.md").read_text(), re.DOTALL)
    wrong = '// @ts-expect-error\nif (false) toolgist.request("readOutput", { offset: 1 });\n'
    (project / "panel.ts").write_text(code + wrong)
    modules = PACKAGE / "node_modules"
    options = ["--strict", "--module", "nodenext", "--types", "node", "--skipLibCheck"]
    run(modules / ".bin/tsc", *options, "--typeRoots", modules / "@types", "panel.ts", cwd=project)
    assert run("node", "panel.js", cwd=project) == "ok 100000\n\n"


def test_its_example_asks_and_shows_the_three_views(project):
    shutil.copy(PACKAGE / "examples" / "run.js", project)
    printed = run("node", "run.js", "seq 5000; exit 3", cwd=project, input="y\n")
    assert "← bash: [error] Command failed with exit code 3" in printed
    assert printed.endswith("of 5000 lines:\n1\n2\n3\n\n")
