"""Summarizes a list of paths, whichever tool or command listed them."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence

from toolgist.core.summary import Evidence, Group, Room, Summary
from toolgist.summarize.data.folders import FolderTree, shared_folder
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import listed
from toolgist.text.lines import count_of

__all__ = ["listing_headline", "summarize_paths"]

_MAX_FOLDERS, _MAX_FILES = 3, 10
_HEADLINE_BYTES = 260
"""80 tokens, with room to spare for names that tokenize badly."""
_MAX_INTENDED = 30


def summarize_paths(
    paths: Sequence[str], intent: str, lead: Callable[[Room], Iterable[Evidence]] | None = None
) -> Summary:
    """`lead` gives what gets room before the paths."""

    def ranked(room: Room) -> Iterator[Evidence]:
        yield from lead(room) if lead else ()
        scores = interest(intent, paths)
        wanted = heapq.nlargest(_MAX_INTENDED, scores, key=scores.__getitem__)
        tree = FolderTree(dict.fromkeys(paths, 1), Group("", order=0))
        yield from room.within(1, tree.evidence(paths[index] for index in wanted))

    folders = sum(path.endswith("/") for path in paths)
    headline = listing_headline(paths)
    return Summary(
        headline,
        opening=headline.partition(". ")[0],
        ranked=ranked,
        data={"files": len(paths) - folders, "directories": folders},
        name="listing",
    )


def listing_headline(paths: Sequence[str]) -> str:
    folders = [path for path in paths if path.endswith("/")]
    files = [path for path in paths if not path.endswith("/")]
    counts = f"{count_of(len(files), 'file')}, {count_of(len(folders), 'directory', 'directories')}"
    total = f"Listed {count_of(len(paths), 'item')} ({counts})"
    cut = len(shared_folder(paths))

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
