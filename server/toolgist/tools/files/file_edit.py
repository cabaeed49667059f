"""The `file_edit` tool."""

from typing import ClassVar

from attrs import frozen

from toolgist.core.editor import Splice
from toolgist.core.errors import ToolError
from toolgist.core.outcome import Outcome
from toolgist.core.tool import Context, Tool
from toolgist.files.errors import FileError
from toolgist.files.exact import Span, exact_matches, line_numbers
from toolgist.files.loose import loose_matches
from toolgist.files.misses import why_missed
from toolgist.files.nearest import nearest
from toolgist.files.respace import respace
from toolgist.files.splices import rewrite, with_lf
from toolgist.text.lines import first_of
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import only
from toolgist.tools.files.access import missing, path_argument
from toolgist.tools.files.change import change
from toolgist.tools.files.target import changing

__all__ = ["TOOL"]

_LISTED_LINES = 20


@frozen(kw_only=True)
class Arguments:
    path: str = path_argument()
    old_string: str = argument(
        "The text to replace, with enough context to be unique",
        aliases=["old_str", "old_text", "old"],
    )
    new_string: str = argument("Its replacement", aliases=["new_str", "new_text", "new"])
    replace_all: bool = argument("Replace every match", default=False)
    force: bool = argument("Only after a refusal that offers it", default=False)
    BORROWED: ClassVar = {
        "dry_run": only(False, otherwise="the edit would be made"),
        "expected_replacements": only(1, otherwise="`replace_all` replaces every match"),
    }


def run(arguments: Arguments, context: Context) -> Outcome:
    if not arguments.old_string:
        raise ToolError("`old_string` is empty; to create or replace a file, use file_write")
    if arguments.old_string == arguments.new_string:
        raise ToolError("`old_string` and `new_string` are the same, so nothing would change")
    offered = f"{arguments.old_string}\n{arguments.new_string}"
    with changing(arguments.path, offered, context, force=arguments.force) as target:
        text = target.text
        if text is None:
            raise FileError(target.why_not_text) if target.disk else missing(target.path, context)
        splices, notes = _splices(target.name, text, arguments, context)
        if not splices:
            raise FileError("already reads as `new_string` there, so nothing would change")
        return change(target, splices, context, verb="Edited", force=arguments.force, notes=notes)


def _splices(
    name: str, text: str, arguments: Arguments, context: Context
) -> tuple[list[Splice], list[str]]:
    old, new = arguments.old_string, arguments.new_string
    if spans := exact_matches(text, old, overlapping=not arguments.replace_all):
        if len(spans) > 1 and not arguments.replace_all:
            problem = _ambiguity(name, text, spans)
            raise ToolError(f"{problem}; add context to pick one, or set `replace_all`")
        # Line ends are meant as given only where they show that the file's own were known.
        own_ends = "\r" in old + new and old in text and ("\r\n" in new or with_lf(old) == new)
        if not own_ends and "\r" not in text:
            new, own_ends = with_lf(new), True  # Spares each match a search for its line's end.
        splices = []
        for start, end in spans:
            context.cancellation.check()
            splices += rewrite(text, start, end, new, own_ends=own_ends)
        return splices, [f"{len(spans)} matches were replaced"] if len(spans) > 1 else []

    old, new = with_lf(old), with_lf(new)
    spans = loose_matches(text, old)
    if not spans and old.endswith("\n") and not text.endswith("\n"):
        # A reader cannot see that the last line has no line end.
        ended = loose_matches(text + "\n", old)
        if spans := [(start, len(text)) for start, end in ended if end > len(text)]:
            old, new = old[:-1], new.removesuffix("\n")
    if not spans:
        raise _miss(name, text, old, new, context)
    if len(spans) > 1:
        problem = _ambiguity(name, text, spans)
        raise ToolError(f"{problem}, but only with other whitespace; copy one of them exactly")
    note = "`old_string` matched with other whitespace; the file's own was kept"
    return respace(text, spans[0], old, new), [note]


def _ambiguity(name: str, text: str, spans: list[Span]) -> str:
    lines = list(dict.fromkeys(line_numbers(text, [start for start, _ in spans])))
    listed = first_of([str(line) for line in lines], _LISTED_LINES)
    where = f"lines {listed}" if len(lines) > 1 else f"line {listed}"
    return f"`old_string` matches {len(spans)} times in {name}, at {where}"


def _miss(name: str, text: str, old: str, new: str, context: Context) -> ToolError:
    advice = why_missed(text, old, new)
    problem = f"`old_string` was not found in {name}" + (f"; {advice}" if advice else "")
    near = nearest(with_lf(text), old, context.cancellation.check) if old.strip() else None
    if near is None:
        return ToolError(problem if advice else f"{problem}; nothing in it comes close")
    where = f"lines {near.first}-{near.last}" if near.last > near.first else f"line {near.first}"
    heading = (
        f"Nearest, at {where} (- old_string, + the file);"
        f" they first differ at line {near.line}, column {near.column}:"
    )
    return ToolError(problem, "\n".join([heading, *near.comparison, ""]))


TOOL = Tool(
    name="file_edit",
    description=(
        "Replace text in a file, and get the changed lines. `old_string` must match once, unless"
        " `replace_all`. The file's encoding, line ends and indentation are kept."
    ),
    arguments=Arguments,
    run=run,
    permission="write",
)
