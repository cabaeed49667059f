"""What is known of each built-in tool without importing it."""

from typing import Literal, NamedTuple

__all__ = ["CATALOG", "HARD_CAPS", "Entry", "entry_for", "fold_name", "main_name"]


class Entry(NamedTuple):
    folder: str = ""
    """The tool is `TOOL` in `tools/<folder>/<name>.py`."""
    aliases: tuple[str, ...] = ()
    tight: int = 2000
    roomy: int = 8000
    kind: Literal["command", "write", "other"] = "other"
    suffix: str = "log"
    """Of the full output's address, from which an editor picks its highlighting."""
    is_steerable: bool = True
    """Its schema offers `intent` and `max_chars`, as a tool that writes never does."""


HARD_CAPS = {"tight": 3000, "roomy": 24000}

CATALOG = {
    "bash": Entry("shell", ("bash_command", "execute_bash"), kind="command"),
    "bash_input": Entry("shell", kind="command"),
    "bash_stop": Entry("shell", is_steerable=False),
    "grep": Entry("search", ("search_text", "grep_file")),
    "glob": Entry("search", ("search_files",)),
    "list_directory": Entry("search", ("list_files",), 1500, 6000),
    "file_read": Entry("files", ("read_file",), 3000, 24000),
    "file_write": Entry("files", ("write_file",), kind="write"),
    "file_edit": Entry("files", ("edit_file",), kind="write", suffix="diff"),
    "apply_patch": Entry("files", kind="write", suffix="diff"),
    "code_index": Entry("code", ("tree_sitter",), 2500, 10000),
    "find_references": Entry("code"),
    "http_request": Entry("web", (), 3000, 12000),
    "web_search": Entry("web"),
    "read_output": Entry("output", (), 3000, 24000, is_steerable=False),
}


def fold_name(name: str) -> str:
    """The same for `file_read`, `file-read` and `fileRead`."""
    return name.lower().replace("_", "").replace("-", "")


_MAIN_NAMES = {
    fold_name(name): main for main, entry in CATALOG.items() for name in (main, *entry.aliases)
}
_UNKNOWN = Entry(is_steerable=False)


def main_name(tool: str) -> str:
    """One name for all of a built-in tool's names and spellings: `file-read`, `readFile`."""
    return _MAIN_NAMES.get(fold_name(tool), tool)


def entry_for(tool: str) -> Entry:
    return CATALOG.get(main_name(tool), _UNKNOWN)
