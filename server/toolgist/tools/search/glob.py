"""The `glob` tool."""

import os
import re
from typing import ClassVar

from attrs import evolve, frozen

from toolgist.core.errors import ToolError
from toolgist.core.facts import Listing
from toolgist.core.outcome import Listed, Outcome
from toolgist.core.tool import Context, HostOutput, Tool
from toolgist.search.scope import Scope
from toolgist.search.walk import Entry, Skipped, walk
from toolgist.text.lines import count_of
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import one_glob, only
from toolgist.tools.names import Namer
from toolgist.tools.scopes import PATH_ALIASES, UNREADABLE_NOTE, find_scopes, leads_inside

__all__ = ["TOOL"]

_NO_FILES = re.compile(r"(?i)no (?:matching )?(?:files|matches|results)\b[^\n]{,200}\n?")


@frozen(kw_only=True)
class Arguments:
    pattern: str = argument(
        "Such as *.py (at any depth) or src/**/*.{ts,tsx}",
        aliases=["glob", "glob_pattern", "file_pattern", "name", "query"],
        convert=one_glob,
    )
    path: str = argument("Folder; default the workspace", default="", aliases=PATH_ALIASES)
    include_ignored: bool = argument(
        "Also what .gitignore excludes", default=False, aliases=["no_ignore"]
    )
    BORROWED: ClassVar = {
        "case_sensitive": only(True, otherwise="write [Aa] for either case"),
        "recursive": only(True, otherwise="./*.py looks in one folder only"),
    }


def run(arguments: Arguments, context: Context) -> Outcome:
    if not arguments.pattern:
        raise ToolError('`pattern` is empty; "*" finds every file')
    scopes = find_scopes(
        context.roots, arguments.path, arguments.pattern, include_ignored=arguments.include_ignored
    )
    skipped, name = Skipped(), Namer(context.roots)
    found = {entry for scope in scopes for entry in _matches(scope, skipped, arguments, context)}
    names = sorted(name(entry.path) for entry in found if _is_file(entry, context))
    context.output.write("".join(name + "\n" for name in names))
    notes = [UNREADABLE_NOTE] if skipped.unreadable else []
    if not names:
        notes.insert(0, _nothing_found(skipped))
        if folders := [name(entry.path) for entry in found if entry.kind == "folder"]:
            notes.append(f"the folder {min(folders)} matches, but glob finds only files")
    return Outcome(
        fields={"count": len(names)},
        notes=notes,
        files=names,
        facts=Listing(names),
        display=_found(len(names)),
    )


def _matches(scope: Scope, skipped: Skipped, arguments: Arguments, context: Context) -> list[Entry]:
    if scope.is_file:
        raise ToolError(f"`path` must be a folder, and {arguments.path} is a file")
    entries = walk(scope.path, scope.ignores, skipped, context.cancellation.check)
    return [entry for entry in entries if scope.wants(entry.path.removesuffix("/"))]


def _is_file(entry: Entry, context: Context) -> bool:
    return entry.kind == "file" or (
        leads_inside(entry, context.roots) and os.path.isfile(entry.path)
    )


def _nothing_found(skipped: Skipped) -> str:
    if not skipped.ignored:
        return "no files match; only .git was skipped"
    return (
        f"no files match; skipped .git and {count_of(len(skipped.ignored), 'git-ignored path')}:"
        " set include_ignored=true, or name one as path"
    )


def _found(count: int) -> Listed:
    return Listed(f"{count_of(count, 'file')} found")


def _from_host(outcome: Outcome, output: HostOutput) -> Outcome:
    if outcome.error or output.is_object:
        return outcome
    says_none = not isinstance(outcome.display, Listed) and _NO_FILES.fullmatch(output.start)
    count = 0 if says_none else output.lines
    return evolve(outcome, display=_found(count), fields={"count": count})


TOOL = Tool(
    name="glob",
    description="Find files by name, sorted. Skips .git and what .gitignore excludes.",
    arguments=Arguments,
    run=run,
    from_host=_from_host,
)
