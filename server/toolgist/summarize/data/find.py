"""A path on each line: find, fd, git ls-files, grep -l, a plain ls."""

import re

from attrs import evolve

from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.summarize.data.paths import summarize_paths
from toolgist.summarize.renderings import strays
from toolgist.text.lines import count_of

__all__ = ["summarize"]

_PATH = re.compile(r"(?:[A-Za-z]:)?(?:[^\s:]++ ?){1,6}")
_SIZE_OR_MODE = re.compile(r"[\d.,]+[KMG]? |[-dl][-rwx]{9}")
_ONLY_FILES = re.compile(r"-t(?:ype)? ?f\b|-i?name \S*\.\w|-files|--name-only|\b(?:rg|grep) ")
_MIN_SHARE = 0.8


def summarize(subject: Subject) -> Summary | None:
    output = subject.output
    paths, others = [], []
    for index, line in enumerate(output.lines):
        if _PATH.fullmatch(line) and not _SIZE_OR_MODE.match(line) and _stands_alone(line):
            paths.append(line.removeprefix("./"))
        elif line:
            others.append(index)
    if len(paths) < len(output.lines) * _MIN_SHARE or (subject.failed and not others):
        return None
    if not output.complete:
        return Summary(count_of(output.total_lines, "line"), noise=(), name="listing")
    # Only a path that has others below it is known to be a folder.
    folders = {path.rpartition("/")[0] for path in paths}
    only_folders = bool(re.search(r"-t(?:ype)? ?d\b", subject.command))
    paths = [
        path.rstrip("/") + "/" if only_folders or path in folders else path
        for path in paths
        if path != "."
    ]
    summary = summarize_paths(paths, subject.intent, lambda room: strays(room, output, others))
    if only_folders or _ONLY_FILES.search(subject.command):
        return summary
    if not summary.data["directories"]:
        return evolve(
            summary, headline=f"Listed {count_of(len(paths), 'item')}", opening=None, data={}
        )
    unsure = summary.headline.replace(" files,", " files or empty directories,", 1)
    return evolve(summary, headline=unsure, opening=unsure.partition(". ")[0])


def _stands_alone(line: str) -> bool:
    """Words before the first slash, or with no slash or extension, are likelier a sentence."""
    first, slash, _ = line.partition("/")
    return " " not in first or (not slash and "." in line[-6:-1])
