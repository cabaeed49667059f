"""Summarizes a list of paths: from `glob` and `list_directory`, and from `find` and `ls`."""

from collections.abc import Iterator, Sequence

from toolgist.core.facts import Listing
from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import ladder, listed, size_of
from toolgist.summarize.tools.folders import FolderTree
from toolgist.text.lines import count_of

__all__ = ["listing_headline", "summarize", "summarize_paths"]

_MAX_FOLDERS, _MAX_FILES = 3, 10
_HEADLINE_BYTES = 260
"""80 tokens, with room to spare for names that tokenize badly."""
_MAX_INTENDED = 30


def summarize(subject: Subject) -> Summary | None:
    if isinstance(subject.facts, Listing):
        return summarize_paths(subject.facts.paths, subject.intent)
    if subject.failed:
        return None
    from toolgist.summarize.data import ls

    if summary := ls.summarize(subject):
        return summary
    output = subject.output
    paths = [line.strip() for line in output.lines if line.strip()]
    if all(path.startswith(("{", "[")) and path.endswith(("}", "]")) for path in paths):
        return None  # Records, which are better read as JSON.
    if not output.complete or all(path.count(" ") > 2 for path in paths):
        return None if output.total_lines < 2 else _from_a_sample(subject)
    return summarize_paths(paths, subject.intent)


def summarize_paths(paths: Sequence[str], intent: str, lead: Sequence[Row] = ()) -> Summary:
    """`lead` goes before the paths."""

    def renderings() -> Iterator[list[Evidence]]:
        scores = interest(intent, paths)
        wanted = sorted(scores, key=lambda index: -scores[index])[:_MAX_INTENDED]
        tree = FolderTree(dict.fromkeys(paths, 1), first=[paths[index] for index in wanted])
        yield from ladder(lambda size: [*lead, *tree.rows(size - size_of(lead))])

    folders = sum(path.endswith("/") for path in paths)
    return Summary(
        listing_headline(paths),
        fuller=renderings(),
        data={"files": len(paths) - folders, "directories": folders},
        marks_gaps=True,
        name="listing",
    )


def listing_headline(paths: Sequence[str]) -> str:
    folders = [path for path in paths if path.endswith("/")]
    files = [path for path in paths if not path.endswith("/")]
    counts = f"{count_of(len(files), 'file')}, {count_of(len(folders), 'directory', 'directories')}"
    total = f"Listed {count_of(len(paths), 'item')} ({counts})"
    cut = _shared_folder_chars(min(paths, default=""), max(paths, default=""))

    def outermost(group: list[str], count: int) -> list[str]:
        shallow = sorted(group, key=lambda path: path.count("/"))[: count + 1]
        return [path[cut:].removesuffix("/") for path in shallow]

    folders, files = outermost(folders, _MAX_FOLDERS), outermost(files, _MAX_FILES)
    for room in range(_MAX_FILES, -1, -1):
        parts = (
            listed("Directories", folders, min(room, _MAX_FOLDERS)),
            listed("Files", files, room),
        )
        headline = ". ".join(filter(None, (total, *parts))).replace("....", "...")
        if len(headline.encode(errors="replace")) <= _HEADLINE_BYTES:
            break
    return headline


def _shared_folder_chars(first: str, last: str) -> int:
    cut = first.rfind("/", 0, -1) + 1
    while not last.startswith(first[:cut]):
        cut = first.rfind("/", 0, cut - 1) + 1
    return cut


def _from_a_sample(subject: Subject) -> Summary:
    """For what cannot be read as paths, or is too large to be counted by folder."""
    headline = f"Listed {count_of(subject.output.total_lines, 'item')}"
    return Summary(headline, then_start=True, name="listing")
