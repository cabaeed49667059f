"""`toolgist format --explain`."""

import re
import subprocess
import sys

from tests.summarize.runs import FILLER


def explained(tmp_path, output, *flags):
    command = [sys.executable, "-m", "toolgist", "format", "--explain", *flags]
    return subprocess.check_output(command, input=output, cwd=tmp_path, encoding="utf-8")


def test_each_line_has_a_kind_and_a_fate_and_each_block_a_score(tmp_path):
    twice = "FAIL case_a\n  KeyError: 'sku'\n\nFAIL case_a\n  KeyError: 'sku'\n"
    text = explained(tmp_path, FILLER + twice + FILLER, "--exit-code", "1")
    assert text.startswith("exit code 1\n")
    assert re.search(r"1-400 +progress +dropped by noise: ", text)
    assert re.search(
        r"Block 401-402, cause 1: KeyError: 'sku'\n  score [\d.]+ = error 1.00 ×", text
    )
    assert re.search(r"402 +error +kept", text)
    assert re.search(r"405 +error +dropped by group: counted with the first block", text)


def test_the_lines_of_a_log_are_not_given_the_reasons_of_the_selector(tmp_path):
    log = "".join(f"2030-01-02 03:04:05 INFO served request {n}\n" for n in range(500))
    text = explained(tmp_path, log + "2030-01-02 03:04:06 ERROR disk full\n" + log)
    assert "Summarizer: log" in text and "not quoted by the log summarizer" in text
    assert re.search(r"501 +- +kept", text) and "Block" not in text
