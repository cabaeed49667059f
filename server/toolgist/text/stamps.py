"""What a CI service adds to each line of its log."""

import re

__all__ = ["unstamped"]

# GitHub Actions and Azure (also as `gh run view --log` prints them), GitLab, Jenkins.
_STAMP = re.compile(
    r"(?:[^\t]{1,100}\t[^\t]{1,200}\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{6,7}Z(?: \d\d[OE]\+?)? ?"
    r"|\[\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z\] "
)
# Colours that a log viewer has already turned into text.
_SPELLED_ESCAPE = re.compile(r"(?:\^\[|␛|\ufffd)\[[\d;?]{0,30}[A-Za-z]")


def unstamped(line: str) -> str:
    if stamp := _STAMP.match(line):
        line = line[stamp.end() :]
    return _SPELLED_ESCAPE.sub("", line) if "[" in line else line
