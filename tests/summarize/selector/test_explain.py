"""`toolgist format --explain`."""

import re
import subprocess
import sys

import pytest

from tests.summarize.runs import FILLER


def explained(tmp_path, output, *flags):
    command = [sys.executable, "-m", "toolgist", "format", "--explain", *flags]
    return subprocess.check_output(command, input=output, cwd=tmp_path, encoding="utf-8")


def test_each_line_has_a_kind_and_a_fate_and_each_block_a_score(tmp_path):
    twice = "FAIL case_a\n  KeyError: 'sku'\n\nFAIL case_a\n  KeyError: 'sku'\n"
    text = explained(tmp_path, FILLER + twice + FILLER, "--exit-code", "1")
    assert text.startswith("exit code 1\n")
    assert re.search(r"1-400 +progress +dropped by noise: ", text)
    assert re.search(r"Block of cause 1: KeyError: 'sku'\n  score [\d.]+ = error 1.00 ×", text)
    assert re.search(r"402 +error +kept", text)
    assert re.search(r"405 +error +dropped by group: counted with the first block", text)


def test_the_lines_of_a_log_are_not_given_the_reasons_of_the_selector(tmp_path):
    log = "".join(f"2030-01-02 03:04:05 INFO served request {n}\n" for n in range(500))
    text = explained(tmp_path, log + "2030-01-02 03:04:06 ERROR disk full\n" + log)
    assert "Summarizer: log" in text and "dropped by log: not quoted" in text
    assert re.search(r"501 +log +kept", text) and "Block" not in text


def test_each_part_of_a_chain_is_explained_at_its_own_lines(tmp_path):
    source = "".join(f"total_{n} = add({n})\n" for n in range(300))
    output = f"{source}---\n{FILLER}KeyError: 'sku'\n"
    command = "sed -n 1,300p a.py; echo ---; ./run"
    text = explained(tmp_path, output, "--command", command, "--exit-code", "1")
    assert "Part 1-300 of the chain: view" in text
    assert re.search(r"view +dropped by packer: no room left, filling from both ends", text)
    assert re.search(r"302-701 +progress +dropped by noise", text)
    assert re.search(r"702 +error +kept", text)


@pytest.mark.parametrize(
    ("name", "command", "line"),
    [
        ("search", "grep -rn total .", "src/a.py:{n}:total = add({n})"),
        ("listing", "find .", "./src/file{n}.py"),
        ("table", "wc -l *", "  {n} file{n}.py"),
    ],
)
def test_every_line_of_data_has_a_fate(tmp_path, name, command, line):
    output = "".join(line.format(n=n) + "\n" for n in range(1, 501))
    rows = re.findall(
        rf"(?m)^ *(\d+)(?:-(\d+))?  {name} +(?:kept|dropped by)",
        explained(tmp_path, output, "--command", command),
    )
    assert sum(int(last or first) - int(first) + 1 for first, last in rows) == 500
