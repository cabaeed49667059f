"""The `toolgist://` address of a result."""

import re

from toolgist.catalog import entry_for
from toolgist.store.record import Record
from toolgist.text.shell import commands_of

__all__ = ["result_id_of", "result_uri"]

_URI = re.compile(r"toolgist://result/([a-z0-9]+)(?:[/?#]|$)", re.IGNORECASE)


def result_uri(record: Record) -> str:
    """Its last part is what an editor shows on the tab."""
    programs = (command.program for command in commands_of(record.command or ""))
    program = next((name for name in programs if name not in ("", "cd")), "").partition(".")[0]
    name = re.sub(r"[^A-Za-z0-9_-]", "", program or record.tool)[:40] or "output"
    return f"toolgist://result/{record.id}/{name}.{entry_for(record.tool).suffix}"


def result_id_of(uri: str) -> str | None:
    """Editors change a URI's case and encoding, so results are looked up by this alone."""
    match = _URI.match(uri)
    return match[1].lower() if match else None
