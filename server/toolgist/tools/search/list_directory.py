"""The `list_directory` tool."""

import os

from attrs import frozen

from toolgist.core.errors import ToolError
from toolgist.core.facts import Listing
from toolgist.core.outcome import Outcome, Summarized
from toolgist.core.tool import Context, Tool
from toolgist.search.walk import Entry, Skipped, walk
from toolgist.text.lines import count_of
from toolgist.tools.arguments import argument
from toolgist.tools.names import Namer
from toolgist.tools.scopes import PATH_ALIASES, UNREADABLE_NOTE, find_scopes, leads_inside

__all__ = ["TOOL"]


@frozen(kw_only=True)
class Arguments:
    path: str = argument("Folder; default the workspace", default="", aliases=PATH_ALIASES)
    recursive: bool = argument("Also the folders within", default=False, aliases=["recurse"])
    include_ignored: bool = argument(
        "Also what .gitignore excludes", default=False, aliases=["no_ignore", "all"]
    )


def run(arguments: Arguments, context: Context) -> Outcome:
    check, skipped, paths = context.cancellation.check, Skipped(), set[str]()
    for scope in find_scopes(
        context.roots, arguments.path, "", include_ignored=arguments.include_ignored
    ):
        if scope.is_file:
            raise ToolError(f"{arguments.path} is a file, not a folder; file_read shows it")
        if not os.access(scope.path, os.R_OK):
            raise ToolError(f"{arguments.path or scope.path} cannot be read: permission denied")
        entries = walk(scope.path, scope.ignores, skipped, check, recursive=arguments.recursive)
        paths.update(_marked(entry, context) for entry in entries)
    names = sorted(map(Namer(context.roots), paths))
    context.output.write("".join(name + "\n" for name in names))
    notes = [UNREADABLE_NOTE] if skipped.unreadable else []
    if skipped.ignored:
        ignored = count_of(len(skipped.ignored), "ignored path")
        notes.append(f"{ignored} not listed; include_ignored=true lists everything")
    return Outcome(
        display=Summarized(None if names else "Listed 0 items (0 files, 0 directories)"),
        notes=notes,
        facts=Listing(names),
    )


def _marked(entry: Entry, context: Context) -> str:
    """A link to a folder ends in a slash, as a folder does."""
    is_folder = leads_inside(entry, context.roots) and os.path.isdir(entry.path)
    return entry.path + "/" if is_folder else entry.path


TOOL = Tool(
    name="list_directory",
    description="List a folder. Folders end in /. Skips .git and what .gitignore excludes.",
    arguments=Arguments,
    run=run,
)
