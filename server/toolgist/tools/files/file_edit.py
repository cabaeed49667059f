"""The `file_edit` tool."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any, ClassVar

from attrs import evolve, frozen

from toolgist.core.editor import Splice
from toolgist.core.errors import ToolError
from toolgist.core.outcome import Outcome
from toolgist.core.tool import Context, Tool
from toolgist.files.errors import FileError
from toolgist.files.notebooks import is_notebook, replace_in_cells
from toolgist.files.splices import apply_splices, compose
from toolgist.tools.arguments import argument, parse_arguments
from toolgist.tools.borrowed import only
from toolgist.tools.encodings import encoding_argument
from toolgist.tools.files.access import find_file, force_argument, path_argument
from toolgist.tools.files.change import Change, make, plan
from toolgist.tools.files.target import changing

__all__ = ["TOOL"]

_OLD_ALIASES = ["old_str", "old_text", "old"]
_NEW_ALIASES = ["new_str", "new_text", "new"]
_EDIT_SCHEMA = {
    "type": "object",
    "properties": {"old_string": {"type": "string"}, "new_string": {"type": "string"}},
}


def _from_json(value: Any) -> Any:
    """Models often send a list as its JSON text."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(value) if isinstance(value, str) else value
    return value


@frozen(kw_only=True)
class Edit:
    old_string: str = argument("", aliases=_OLD_ALIASES)
    new_string: str = argument("", aliases=_NEW_ALIASES)
    replace_all: bool = argument("", default=False)


@frozen(kw_only=True)
class Arguments:
    path: str = path_argument()
    old_string: str | None = argument(
        "The text to replace, with enough context to be unique", default=None, aliases=_OLD_ALIASES
    )
    new_string: str | None = argument("Its replacement", default=None, aliases=_NEW_ALIASES)
    edits: list[Any] | None = argument(  # noqa: RUF009
        "Several, made in order; all or none", default=None, convert=_from_json, items=_EDIT_SCHEMA
    )
    replace_all: bool = argument("Replace every match", default=False)
    encoding: str = encoding_argument()
    force: bool = force_argument()
    BORROWED: ClassVar = {
        "dry_run": only(False, otherwise="the edit would be made"),
        "expected_replacements": only(1, otherwise="`replace_all` replaces every match"),
    }


def run(arguments: Arguments, context: Context) -> Outcome:
    with _planned(arguments, context) as change:
        return make(change, context, "Edited")


def preview(arguments: Arguments, context: Context) -> str:
    with _planned(arguments, context) as change:
        return change.text


@contextlib.contextmanager
def _planned(arguments: Arguments, context: Context) -> Iterator[Change]:
    edits = _edits(arguments)
    offered = "\n".join(f"{edit.old_string}\n{edit.new_string}" for edit in edits.values())
    path = find_file(arguments.path, context)
    with changing(
        arguments.path, path, offered, context, force=arguments.force, encoding=arguments.encoding
    ) as target:
        source = target.source(context)
        splices: list[Splice] = []
        notes = []
        for what, edit in edits.items():
            old, new = edit.old_string, edit.new_string
            if target.text != target.own_text:  # Its lines end in CR, and `source` has LF for it.
                old, new = (s.replace("\r\n", "\n").replace("\r", "\n") for s in (old, new))
            everywhere = edit.replace_all or arguments.replace_all
            in_cells = is_notebook(target.name) and replace_in_cells(
                source, old, new, what, everywhere=everywhere
            )
            step, step_notes = in_cells or source.replace(old, new, what, everywhere=everywhere)
            splices = compose(splices, step, source.text)
            source = evolve(source, text=apply_splices(source.text, step))
            notes += step_notes
        if source.text == target.text:
            raise FileError("already reads as `new_string` there, so nothing would change")
        yield plan(target, splices, context, force=arguments.force, notes=notes)


def _edits(arguments: Arguments) -> dict[str, Edit]:
    """Each under the words that name its `old_string` in a message."""
    if not arguments.edits:
        given = {"old_string": arguments.old_string, "new_string": arguments.new_string}
        if absent := [name for name, value in given.items() if value is None]:
            example = json.dumps(dict.fromkeys(["path", *given], "..."))
            raise ToolError(f"file_edit: `{absent[0]}` is required. A valid call: {example}")
        edits = {"`old_string`": parse_arguments("file_edit", Edit, given)}
    elif arguments.old_string or arguments.new_string:
        raise ToolError("give either `edits`, or `old_string` and `new_string`, not both")
    else:
        names = [f"edit {n} of {len(arguments.edits)}" for n in range(1, len(arguments.edits) + 1)]
        edits = {
            f"{name}: `old_string`": parse_arguments(name, Edit, item)
            for name, item in zip(names, arguments.edits, strict=True)
        }
    for what, edit in edits.items():
        if not edit.old_string:
            raise ToolError(f"{what} is empty; to create or replace a file, use file_write")
        if edit.old_string == edit.new_string:
            raise ToolError(f"{what} and `new_string` are the same, so nothing would change")
    return edits


TOOL = Tool(
    name="file_edit",
    description=(
        "Replace text in a file, and get the changed lines. `old_string` must match once, unless"
        " `replace_all`. The file's encoding, line ends and indentation are kept."
    ),
    arguments=Arguments,
    run=run,
    permission="write",
    preview=preview,
)
