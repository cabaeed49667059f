"""Counts the lines that masking changes in trees of ordinary source, and times it.

    python tests/benchmarks/masking.py [--show] [FOLDER...]

The default is this Python's standard library. Its speed is given against one RE2 search of the
same text for a word that is not there.
"""

import argparse
import sysconfig
import time
from pathlib import Path

import re2

from toolgist.text.decode import decode_file
from toolgist.text.secrets import Masker, file_secrets

STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
SKIPPED = {"site-packages", "__pycache__", ".git"}


def texts(folder):
    for path in sorted(folder.rglob("*")):
        is_wanted = path.is_file() and not SKIPPED.intersection(path.relative_to(folder).parts)
        if is_wanted and (text := decode_file(path.read_bytes(), "cp1252")):
            yield path, text


def measure(folder, show):
    absent = re2.compile(rb"[qz]{9}\d")
    files = lines = size = key_lines = other_lines = masking = searching = 0
    for path, text in texts(folder):
        data = text.encode()
        masker = Masker(file_secrets(path.relative_to(folder).as_posix(), text))
        started = time.thread_time()
        masked = masker.mask(text)
        between = time.thread_time()
        absent.search(data)
        masking += between - started
        searching += time.thread_time() - between
        files, lines, size = files + 1, lines + text.count("\n"), size + len(data)
        pairs = zip(text.split("\n"), masked.split("\n"), strict=True)
        changed = [(number, *pair) for number, pair in enumerate(pairs, 1) if pair[0] != pair[1]]
        if changed and "PRIVATE KEY-----" in text:
            key_lines += len(changed)
            continue
        other_lines += len(changed)
        for number, old, new in changed if show else ():
            start = max(0, new.find("[toolgist") - 60)
            print(f"{path.relative_to(folder)}:{number}: {old[start : start + 140].strip()}")
    print(
        f"{folder}: {files} files, {lines} lines, {size / 1e6:.0f} MB;"
        f" masked {key_lines} lines in files with private keys and {other_lines} in others;"
        f" {size / 1e6 / masking:.0f} MB/s, {masking / searching:.1f}x one RE2 search"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[STANDARD_LIBRARY])
    parser.add_argument("--show", action="store_true", help="print each masked line")
    options = parser.parse_args()
    for folder in options.folders:
        measure(folder, options.show)
