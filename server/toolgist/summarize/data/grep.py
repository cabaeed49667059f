"""grep, ripgrep and the like, run as a command."""

import re

from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.summarize.data.dispatch import last_program
from toolgist.summarize.data.search import summarize_text

__all__ = ["summarize"]

_NO_LINES = re.compile(r"-[a-zA-Z]*[lLc][a-zA-Z]*|--(?:files|count|json).*")
_NO_PATHS = re.compile(r"-[a-zA-Z]*h[a-zA-Z]*|--no-filename")
_TAKES_A_VALUE = re.compile(r"-[ABCmgtT]|--(?:glob|type|include|exclude|exclude-dir|context)")
_SOME_FILES_UNREADABLE = 2


def summarize(subject: Subject) -> Summary | None:
    if subject.failed and subject.exit_code != _SOME_FILES_UNREADABLE:
        return None
    words = last_program(subject.command).words
    words = words[next((i for i, word in enumerate(words) if word.endswith("grep")), 0) + 1 :]
    if any(_NO_LINES.fullmatch(word) for word in words):
        return None
    operands = [
        word
        for before, word in zip(["", *words], words, strict=False)
        if before in ("-e", "--") or not (word.startswith("-") or _TAKES_A_VALUE.fullmatch(before))
    ]
    pattern, *paths = operands or [""]
    # In one file's lines, a colon is only a colon.
    is_one_file = len(paths) == 1 and re.fullmatch(r"[^*?{]*\w\.\w+", paths[0])
    has_paths = not (is_one_file or any(map(_NO_PATHS.fullmatch, words)))
    if not has_paths and not re.match(r"\d+[:-](?!\d\d[:-])", subject.output.lines[0]):
        return None
    return summarize_text(subject, pattern.replace(r"\|", "|"))
