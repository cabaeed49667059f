"""Plans and makes the changes that install or uninstall an agent's adapter."""

import contextlib
import importlib.util
import json
import os
import shlex
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cattrs
from attrs import asdict, define, field, frozen

from toolgist.agents import edits
from toolgist.agents.agent import MARK, TIMEOUT_SECONDS, Agent, Setting
from toolgist.agents.documents import Document, DocumentError, Keys, find, read_document
from toolgist.agents.gate import budget_file, remember
from toolgist.agents.pause import pause_file
from toolgist.agents.promise import gate_settings, user_settings
from toolgist.files.atomic import replace_file
from toolgist.files.disk import snapshot
from toolgist.files.errors import FileError
from toolgist.system.adapters import IS_SUPPORTED

__all__ = [
    "FileEdit",
    "InstallError",
    "can_serve_mcp",
    "install",
    "is_found",
    "is_installed",
    "uninstall",
]

_LEFT_MARK = "Left by `toolgist uninstall"


class InstallError(Exception):
    pass


@frozen
class FileEdit:
    file: str
    old: str | None
    new: str | None
    """`None` to remove the file."""


@define
class _Receipt:
    """What was not there before, so that uninstalling takes out nothing of the user's."""

    settings: dict[str, int] = field(factory=dict)
    """For each one that was added, how many of its keys were already there."""
    paths: list[str] = field(factory=list)
    """The folders and settings files that were made."""


def can_serve_mcp() -> bool:
    # Version 2 of the SDK brings mcp_types; version 1, which has another API, does not.
    return all(map(importlib.util.find_spec, ("mcp", "mcp_types")))


def is_found(agent: Agent) -> bool:
    return bool(shutil.which(agent.name)) or os.path.isdir(agent.folder)


def is_installed(agent: Agent) -> bool:
    """Whether any part of it is there."""
    try:
        return bool(uninstall(agent, dry_run=True))
    except InstallError:
        return os.path.exists(_receipt_file(agent))


def install(agent: Agent, *, dry_run: bool = False) -> list[FileEdit]:
    """Nothing is changed unless all of it can be."""
    if not IS_SUPPORTED:
        raise InstallError("the adapters need Linux or macOS; on Windows, use WSL")
    if obstacle := agent.obstacle():
        raise InstallError(obstacle)
    with _explained():
        receipt, changes = _read_receipt(agent), []
        for file, text in agent.files().items():
            if (old := _text_of(file)) and MARK not in old and _LEFT_MARK not in old:
                raise InstallError(f"{file} was not written by toolgist; move it away first")
            changes.append(FileEdit(file, old, _filled(agent, text)))
        recall = agent.recall_settings() if can_serve_mcp() else ()
        for document, settings in _by_document([*agent.settings(), *recall]):
            old = _text_of(document.file)
            for setting in settings:
                _put(document, setting, receipt)
            changes.append(FileEdit(document.file, old, document.text))
            if old is None:
                receipt.paths.append(document.file)
        # A script that has lost its execute bit would fail every command.
        changes = [one for one in changes if one.old != one.new or _cannot_run(one)]
        _check_writable(changes)
        if changes and not dry_run:
            files = map(Path, [_receipt_file(agent), *(change.file for change in changes)])
            folders = {str(one) for file in files for one in file.parents if not one.exists()}
            receipt.paths = sorted({*receipt.paths, *folders})
            # In this order, a setting never names a script that is not there yet.
            text = json.dumps(asdict(receipt), indent=2) + "\n"
            _write(FileEdit(_receipt_file(agent), _text_of(_receipt_file(agent)), text))
            for change in changes:
                _write(change)
            user, user_file = user_settings()
            remember(agent, gate_settings(user), user_file)
    return changes


def uninstall(agent: Agent, *, dry_run: bool = False) -> list[FileEdit]:
    with _explained():
        receipt, changes = _read_receipt(agent), []
        for document, settings in _by_document([*agent.settings(), *agent.recall_settings()]):
            old = document.text
            for setting in reversed(settings):
                _take(document, setting, receipt)
            is_spent = document.file in receipt.paths and document.text.strip() in ("", "{}")
            if document.text != old:
                changes.append(FileEdit(document.file, old, None if is_spent else document.text))
        for file in agent.files():
            if (text := _text_of(file)) and MARK in text:
                left = agent.files_left().get(file)
                changes.append(FileEdit(file, text, left and _filled(agent, left)))
        if not dry_run:
            _check_writable(changes)
            for change in changes:
                _write(change)
            for file in (budget_file(agent), _receipt_file(agent)):
                Path(file).unlink(missing_ok=True)
            for path in sorted({agent.own_folder, *receipt.paths}, reverse=True):
                with contextlib.suppress(OSError):  # Only an empty folder goes.
                    os.rmdir(path)
    return changes


def _filled(agent: Agent, template: str) -> str:
    command = agent.adapter_command()
    values = {
        "@NAME@": agent.name,
        "@SHELL_TOOL@": agent.shell_tool,
        "@BASH@": "/bin/bash" if os.path.exists("/bin/bash") else shutil.which("bash") or "bash",
        "@PAUSED@": shlex.quote(str(pause_file())),
        "@TIMEOUT@": str(TIMEOUT_SECONDS),
        "@ADAPTER@": shlex.join(command) if template.startswith("#!") else json.dumps(command),
    }
    for name, value in values.items():
        template = template.replace(name, value)
    return template


def _put(document: Document, setting: Setting, receipt: _Receipt) -> None:
    name = ".".join(setting.keys)
    for keys, found in _candidates(document, setting):
        if _includes(found, setting.value):
            return
        if _is_marked(found, setting):
            edits.remove(document, keys)
            break
        if not setting.is_item:
            raise InstallError(
                f"{name} in {document.file} is already {json.dumps(found, default=str):.200};"
                " take it out if toolgist is to have it"
            )
    keys, value, depth = list[str | int](setting.keys), setting.value, 0
    if setting.is_item:
        keys.append(-1)
    parent: Any = document.data
    while depth < len(setting.keys) and keys[depth] in parent:
        parent, depth = parent[keys[depth]], depth + 1
        is_list = depth == len(setting.keys)
        if not isinstance(parent, list if is_list else dict):
            where, kind = ".".join(setting.keys[:depth]), "a list" if is_list else "a table"
            raise InstallError(f"{where} in {document.file} is not {kind}")
    for key in reversed(keys[depth + 1 :]):
        value = [value] if isinstance(key, int) else {key: value}
    edits.add(document, keys[: depth + 1], value)
    receipt.settings.setdefault(name, depth)


def _take(document: Document, setting: Setting, receipt: _Receipt) -> None:
    depth = receipt.settings.get(".".join(setting.keys))
    for keys, found in reversed(_candidates(document, setting)):
        if _is_marked(found, setting) or (depth is not None and found == setting.value):
            # The tables that were made for it go too, unless they have gained other members.
            while len(keys) > (depth or 0) + 1 and len(find(document.data, keys[:-1])) == 1:
                keys = keys[:-1]
            edits.remove(document, keys)


def _candidates(document: Document, setting: Setting) -> list[tuple[Keys, Any]]:
    """The values that stand where the setting would."""
    found = find(document.data, setting.keys)
    if not setting.is_item:
        return [] if found is None else [(setting.keys, found)]
    items = found if isinstance(found, list) else []
    return [((*setting.keys, place), item) for place, item in enumerate(items)]


def _includes(found: Any, value: Any) -> bool:
    """The user or the agent may have added keys of their own to our entry."""
    if isinstance(found, dict) and isinstance(value, dict):
        return all(_includes(found.get(key), item) for key, item in value.items())
    return bool(found == value)


def _is_marked(found: Any, setting: Setting) -> bool:
    return bool(setting.mark) and setting.mark in _words(found)


def _words(value: Any) -> str:
    if isinstance(value, dict | list):
        return " ".join(map(_words, value.values() if isinstance(value, dict) else value))
    return str(value)


def _by_document(settings: list[Setting]) -> list[tuple[Document, list[Setting]]]:
    files = dict.fromkeys(setting.file for setting in settings)
    return [(read_document(file), [one for one in settings if one.file == file]) for file in files]


def _receipt_file(agent: Agent) -> str:
    return f"{agent.own_folder}/receipt.json"


def _read_receipt(agent: Agent) -> _Receipt:
    try:
        return cattrs.structure(json.loads(_text_of(_receipt_file(agent)) or "{}"), _Receipt)
    except (ValueError, cattrs.BaseValidationError):
        return _Receipt()


def _text_of(file: str) -> str | None:
    try:
        return Path(file).read_bytes().decode(errors="replace")
    except FileNotFoundError:
        return None


def _cannot_run(change: FileEdit) -> bool:
    return (change.new or "").startswith("#!") and not os.access(change.file, os.X_OK)


def _check_writable(changes: list[FileEdit]) -> None:
    for change in changes:
        path = Path(change.file).resolve()
        folder = next(folder for folder in path.parents if folder.exists())
        for needed in (folder, path) if path.exists() else (folder,):
            if not os.access(needed, os.W_OK):
                raise InstallError(f"{needed} is read-only")


def _write(change: FileEdit) -> None:
    path = Path(change.file).resolve()  # A link into a repository of dotfiles stays a link.
    old = snapshot(path, sys.maxsize)
    if (old and (old.data or b"").decode(errors="replace")) != change.old:
        raise InstallError(f"another program has just changed {path}; try again")
    if change.new is None:
        return path.unlink()
    replace_file(path, change.new.encode(), old)
    if old is None or _cannot_run(change):  # An agent may come to keep its keys in a new file.
        path.chmod(0o700 if change.new.startswith("#!") else 0o600)
    return None


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except DocumentError as error:
        raise InstallError(str(error)) from None
    except FileError as error:
        raise InstallError(f"one of its files {error}") from None
    except OSError as error:
        raise InstallError(f"{error.filename}: {error.strerror}") from None
