"""Gemini CLI's settings and policies, and the file from which its model reads a summary."""

import contextlib
import glob
import os
import sys
import time

from toolgist.agents.documents import DocumentError, find, last_number, read_document

__all__ = ["file_against_reading", "leave", "threshold"]

_KEEP_SECONDS = 3600


def file_against_reading(folder: str) -> str | None:
    """A refused `read_file` would take the place of the result, which the model would then lack."""
    for file in [f"{folder}/settings.json", *glob.glob(f"{glob.escape(folder)}/policies/*.toml")]:
        with contextlib.suppress(DocumentError, AttributeError, TypeError):
            data = read_document(file).data
            rules = [
                (rule.get("priority", 0), rule.get("decision") != "allow")
                for rule in data.get("rule", ())
                if _names_reading(rule.get("toolName", "*"))
                and not rule.keys() & {"argsPattern", "commandPrefix", "commandRegex", "mcpName"}
            ]
            core, excluded = find(data, ("tools", "core")), find(data, ("tools", "exclude"))
            is_left_out = core is not None and not _names_reading(core)
            if is_left_out or _names_reading(excluded or []) or (rules and max(rules)[1]):
                return file
    return None


def _names_reading(names: str | list[str]) -> bool:
    return not {"read_file", "ReadFileTool", "*"}.isdisjoint(
        [names] if isinstance(names, str) else names
    )


def threshold(folders: list[str]) -> int | None:
    """The length above which the user has Gemini cut a result, if they have set one."""
    files = [f"{folder}/settings.json" for folder in folders]
    chars = last_number(files, "tools", "truncateToolOutputThreshold")
    return sys.maxsize if chars is not None and chars <= 0 else chars


def leave(transcript: str, text: str) -> str:
    """A file that `read_file` may read: in the project's temporary folder, which holds `chats/`."""
    folder = transcript[: transcript.rindex("/chats/")] + "/toolgist"
    os.makedirs(folder, mode=0o700, exist_ok=True)
    for entry in os.scandir(folder):
        with contextlib.suppress(OSError):
            if (
                entry.name.startswith("gist-")
                and entry.stat().st_mtime < time.time() - _KEEP_SECONDS
            ):
                os.unlink(entry)
    with open(path := f"{folder}/gist-{os.urandom(6).hex()}.txt", "x", encoding="utf-8") as file:
        file.write(text)
    return path
