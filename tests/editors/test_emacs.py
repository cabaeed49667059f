"""Runs each test of emacs_scenarios.el in an Emacs of its own, against the real daemon."""

import re
import shutil
import sys
from pathlib import Path

import pytest

SCENARIOS = Path(__file__).with_name("emacs_scenarios.el")
PACKAGE = Path(__file__).parents[2] / "editors" / "emacs"
NAMES = re.findall(r"^\(ert-deftest (\S+)", SCENARIOS.read_text("utf-8"), re.MULTILINE)


@pytest.fixture
def emacs(require_program, run_editor):
    return lambda *arguments: run_editor(require_program("emacs"), "-Q", "--batch", *arguments)


@pytest.mark.parametrize("name", NAMES)
def test_emacs(emacs, name):
    output = emacs("-L", PACKAGE, "-l", SCENARIOS, f"--eval=(ert-run-tests-batch-and-exit '{name})")
    assert "1 results as expected" in output
    assert "Error running timer" not in output


def test_a_failure_above_point_does_not_move_its_line(
    require_program, run_editor, failing_project, monkeypatch
):
    monkeypatch.setenv("TERM", "vt100")
    scenario = "(unwind-protect (rows-round-a-failure-above-point) (kill-emacs))"
    words = [require_program("emacs"), "-Q", "-nw", "-L", PACKAGE, "-l", SCENARIOS]
    in_a_terminal = "import pty, sys; pty.spawn(sys.argv[1:])"
    run_editor(sys.executable, "-c", in_a_terminal, *words, f"--eval={scenario}")
    before, after = (failing_project / "rows").read_text().split()
    assert before == after and int(before) > 15


def test_the_package_compiles_without_warnings(emacs, tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "package")
    assert emacs("-L", copy, "-f", "batch-byte-compile", *copy.glob("*.el")) == ""
