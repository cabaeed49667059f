"""The secrets that a call's arguments point to, which are known before it has any output."""

import os
import re
from pathlib import Path

from toolgist.core.request import Request
from toolgist.text.decode import decode
from toolgist.text.secrets import file_secrets, is_secrets_file
from toolgist.text.shell import commands_of

__all__ = ["SAMPLE_CHARS", "named_by_command", "read_by_host"]

SAMPLE_CHARS = 1 << 18
_MAX_FILES = 8
_MAX_FILE_BYTES = 1 << 18


def named_by_command(command: str, cwd: Path, fallback_encoding: str) -> list[str]:
    """Those in the credential files that a command names, as `cat .env` does."""
    commands = commands_of(command.replace("\0", " "))
    given = (word for one in commands for word in (*one.words, *one.inputs, one.stdout or ""))
    # A name may stand within a word, as in `--env-file=.env` or a script for another language.
    words = [part for word in given for part in (word, *re.findall(r"[\w./~-]+", word))]
    names = list(dict.fromkeys(filter(is_secrets_file, words)))[:_MAX_FILES]
    if not names:
        return []
    entered = [one.words[-1] for one in commands if one.program == "cd"]
    paths = {
        cwd / os.path.expanduser(folder) / os.path.expanduser(name)
        for folder in [".", *entered[:_MAX_FILES]]
        for name in names
    }
    return [
        secret
        for path in sorted(paths)
        for secret in file_secrets(path.name, decode(_start_of(path), fallback_encoding))
    ]


def read_by_host(request: Request, text: str) -> list[str]:
    """Those in `text`, where the host says that it comes from a file of credentials."""
    path = request.arguments.get("path") or request.arguments.get("file_path")
    is_secret = isinstance(path, str) and is_secrets_file(path)
    return file_secrets(str(path), text[:SAMPLE_CHARS]) if is_secret else []


def _start_of(path: Path) -> bytes:
    if not os.path.isfile(path):  # Reading a pipe would block, or take what the command is owed.
        return b""
    try:
        with path.open("rb") as file:
            return file.read(_MAX_FILE_BYTES)
    except OSError:
        return b""
