"""The `file_write` tool."""

import contextlib
from collections.abc import Iterator
from typing import ClassVar

from attrs import frozen

from toolgist.core.editor import Splice
from toolgist.core.outcome import Outcome
from toolgist.core.tool import Context, Tool
from toolgist.files.errors import FileError
from toolgist.files.ledger import Ledger, fingerprint
from toolgist.files.splices import cr_as_lf, rewrite, with_lf
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import only
from toolgist.tools.encodings import encoding_argument
from toolgist.tools.files.access import force_argument, path_argument
from toolgist.tools.files.change import Change, make, plan
from toolgist.tools.files.target import Target, changing
from toolgist.tools.names import resolve_name

__all__ = ["TOOL"]


@frozen(kw_only=True)
class Arguments:
    path: str = path_argument()
    content: str = argument("The whole text", aliases=["contents", "text", "file_text"])
    encoding: str = encoding_argument()
    force: bool = force_argument()
    BORROWED: ClassVar = {
        "append": only(False, otherwise="the whole text is replaced; file_edit adds to it"),
        "overwrite": only(True, otherwise="a file that exists is replaced"),
        "create_dirs": only(True, otherwise="missing folders are made"),
    }


def run(arguments: Arguments, context: Context) -> Outcome:
    with _planned(arguments, context) as change:
        return make(change, context, "Wrote" if change.target.disk else "Created")


def preview(arguments: Arguments, context: Context) -> str:
    with _planned(arguments, context) as change:
        return change.text


@contextlib.contextmanager
def _planned(arguments: Arguments, context: Context) -> Iterator[Change]:
    content, force = arguments.content, arguments.force
    path = resolve_name(context.roots, arguments.path)
    with changing(
        arguments.path, path, content, context, force=force, encoding=arguments.encoding
    ) as target:
        _refuse_to_lose_text(target, content, context, force=force)
        if target.decoded and target.decoded.mark:
            content = content.removeprefix("\ufeff")
        if target.text != target.own_text:  # Its lines end in CR, and will again.
            content = cr_as_lf(with_lf(content))
        if old := target.text:
            # The model is never shown a CR, so one that it sends is meant.
            splices = rewrite(old, 0, len(old), content, own_ends="\r\n" in content)
        else:
            splices = [Splice(0, 0, content)] if content else []
        yield plan(target, splices, context, force=force)


def _refuse_to_lose_text(target: Target, content: str, context: Context, *, force: bool) -> None:
    seen = context.shared.get(Ledger).seen.get(target.path)
    if target.is_unsaved and seen != hash(target.own_text):
        raise FileError("has unsaved changes in the editor that you have not seen; read it first")
    if force or target.disk is None:
        return
    now = fingerprint(target.disk.data, target.disk.state, context.settings.fallback_encoding)
    if not target.is_unsaved and seen not in (None, now):
        raise FileError(
            "has changed since it was last read, so this write is stale; read it again, or use"
            " `force` to overwrite the changes"
        )
    if target.text is None:
        raise FileError(f"{target.why_not_text}; `force` replaces it")
    if "\x1b" in target.text and "\x1b" not in content:
        raise FileError(
            "holds terminal escapes, which file_read leaves out and this write would drop; use"
            " file_edit, or `force`"
        )


TOOL = Tool(
    name="file_write",
    description=(
        "Create a file, and its folders, or replace all of its text. To change a part, use"
        " file_edit."
    ),
    arguments=Arguments,
    run=run,
    permission="write",
    preview=preview,
)
