"""What is known of each built-in tool without importing it."""

from typing import Literal, NamedTuple

__all__ = ["CATALOG", "HARD_CAPS", "Entry", "entry_for", "main_name"]


class Entry(NamedTuple):
    folder: str = ""
    """The tool is `TOOL` in `tools/<folder>/<name>.py`."""
    summarizer: str | None = None
    """A module of `summarize/tools/`, which is tried before the one for commands."""
    aliases: tuple[str, ...] = ()
    tight: int = 2000
    roomy: int = 8000
    kind: Literal["command", "write", "other"] = "other"
    suffix: str = "log"
    """Of the full output's address, from which an editor picks its highlighting."""


HARD_CAPS = {"tight": 3000, "roomy": 24000}

CATALOG = {
    "bash": Entry("shell", None, ("bash_command", "execute_bash"), kind="command"),
    "bash_input": Entry("shell", kind="command"),
    "bash_stop": Entry("shell"),
    "grep": Entry("search", "search", ("search_text", "grep_file")),
    "glob": Entry("search", "listing", ("search_files",)),
    "list_directory": Entry("search", "listing", ("list_files",), 1500, 6000),
    "file_read": Entry("files", "read", ("read_file",), 3000, 24000),
    "file_write": Entry("files", "edit", ("write_file",), kind="write"),
    "file_edit": Entry("files", "edit", ("edit_file",), kind="write", suffix="diff"),
    "apply_patch": Entry("files", "edit", kind="write", suffix="diff"),
    "code_index": Entry("code", "symbols", ("tree_sitter",), 2500, 10000),
    "find_references": Entry("code", "references"),
    "http_request": Entry("web", "web", (), 3000, 12000),
    "web_search": Entry("web", "web"),
    "read_output": Entry("output", None, (), 3000, 24000),
}


def _folded(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


_MAIN_NAMES = {
    _folded(name): main for main, entry in CATALOG.items() for name in (main, *entry.aliases)
}
_UNKNOWN = Entry()


def main_name(tool: str) -> str:
    """One name for all of a built-in tool's names and spellings: `file-read`, `readFile`."""
    return _MAIN_NAMES.get(_folded(tool), tool)


def entry_for(tool: str) -> Entry:
    return CATALOG.get(main_name(tool), _UNKNOWN)
