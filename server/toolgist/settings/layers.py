"""Lays one source of settings over another. A bad setting is named and skipped."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from toolgist import extensions
from toolgist.catalog import CATALOG, main_name
from toolgist.settings.model import Settings
from toolgist.settings.readers import PERMISSIONS, READERS, Reader, read_answer, read_budget
from toolgist.text.decode import decode_file
from toolgist_protocol.wire import wire_name

__all__ = ["apply_file", "apply_layer", "file_layer", "setting_warnings", "with_defaults"]

_FIELD_NAMES = {wire_name(field): field.name for field in attrs.fields(Settings)}
# A mistake in the permissions must not leave anything allowed that was meant to be refused.
_ASK_FOR_ALL = dict.fromkeys(PERMISSIONS, "ask")


def apply_layer(settings: Settings, layer: Mapping[str, Any], problems: list[str]) -> Settings:
    """`settings` with the values of `layer`, where `None` leaves a value as it is."""
    changes: dict[str, Any] = {}
    for name, value in layer.items():
        if name not in READERS:
            problems.append(f"unknown setting {name!r}; the settings are {', '.join(READERS)}")
        elif value is not None:
            changes |= _read(name, value, READERS[name], problems)
    if layer.get("sandbox") is not None:
        changes.setdefault("sandbox", "read-only")  # A misspelled one must not turn it off.
    if "limits" in changes:
        changes["limits"] = {**settings.limits, **_limits(changes["limits"], problems)}
    if layer.get("permissions") is not None:
        changes["permissions"] = _permissions(settings, changes.get("permissions"), problems)
    return attrs.evolve(settings, **{_FIELD_NAMES[name]: item for name, item in changes.items()})


def with_defaults(settings: Settings, layer: Mapping[str, Any], defaults: Settings) -> Settings:
    """`settings`, with each one that is `None` in `layer` back at its value in `defaults`.

    So are the limits, where `layer` has a table of them to replace an earlier layer's.
    """
    names = [_FIELD_NAMES[name] for name in _FIELD_NAMES if layer.get(name, ...) is None]
    names += (
        ["limits"] if isinstance(layer.get("limits"), dict) or layer.get("limits") == [] else []
    )
    return attrs.evolve(settings, **{name: getattr(defaults, name) for name in names})


def file_layer(path: Path, problems: list[str]) -> dict[str, Any]:
    try:
        return _parse(decode_file(path.read_bytes(), Settings().fallback_encoding))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        problems.append(f"cannot read {path}: {error}. Until then, every permission is 'ask'")
        return {"permissions": _ASK_FOR_ALL}


def apply_file(settings: Settings, path: Path, problems: list[str]) -> Settings:
    settings = apply_layer(settings, file_layer(path, problems), problems)
    problems += (
        f"limits.{tool} in {path} applies only to a host's own tool of that name; toolgist has"
        f" {', '.join(CATALOG)} and default"
        for tool in settings.limits
        if not _is_known(tool)
    )
    return settings


def setting_warnings(settings: Settings) -> list[str]:
    """About settings that are in force, but will not do what was meant."""
    over_the_cap = [
        f"limits.{tool} is {limit}, but hardCap cuts all model text at {settings.cap}"
        for tool, limit in settings.limits.items()
        if limit > settings.cap
    ]
    absent = [root for root in settings.extra_roots if not os.path.isdir(root)]
    return [*over_the_cap, *(f"extraRoots has {root}, which is not a folder" for root in absent)]


def _parse(text: str | None) -> dict[str, Any]:
    if text is None:
        raise ValueError("it is not text")
    lines = re.split(r"\r\n?|\n", text)
    try:
        return tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        # With escapes, since the cause is often a curly quote or a space that is none.
        place = re.search(r"at line (\d+)", str(error))
        raise ValueError(f"{error}: {lines[int(place[1]) - 1 if place else -1]!a:.80}") from None


def _is_known(tool: str) -> bool:
    """Hosts name another MCP server's tools `mcp__server__tool`."""
    if tool in (*CATALOG, "default") or "__" in tool:
        return True
    return any(
        getattr(one, "name", "") == tool for one in extensions.load("toolgist.tools").values()
    )


def _read(name: str, value: Any, reader: Reader, problems: list[str]) -> dict[str, Any]:
    try:
        return {name: reader(value)}
    except (ValueError, RuntimeError) as error:
        problems.append(f"setting {name} {error} (it is {value!r:.80})")
        return {}


def _limits(given: Mapping[str, Any], problems: list[str]) -> dict[str, int]:
    return {
        "default" if tool.lower() == "default" else main_name(tool): valid
        for tool, limit in given.items()
        if limit is not None
        for valid in _read(f"limits.{tool}", limit, read_budget, problems).values()
    }


def _permissions(
    settings: Settings, given: Mapping[str, Any] | None, problems: list[str]
) -> dict[str, str]:
    permissions = dict(settings.permissions)
    if given is None:
        allowed = [kind for kind in PERMISSIONS if permissions.get(kind) != "deny"]
        return permissions | dict.fromkeys(allowed, "ask")
    for kind, answer in given.items():
        if kind not in PERMISSIONS:
            problems.append(f"unknown setting permissions.{kind}; use {', '.join(PERMISSIONS)}")
        elif answer is not None:
            is_valid = _read(f"permissions.{kind}", answer, read_answer, problems)
            permissions[kind] = answer if is_valid else "deny"
    return permissions
