"""Edits an agent's settings, and leaves the rest as it was written.

An edit is checked by reading the new text, so a layout that defeats it changes nothing.
"""

import contextlib
import copy
import difflib
import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import tomlkit

from toolgist.agents.documents import (
    COMMENT,
    Document,
    DocumentError,
    Keys,
    blank,
    find,
    plain_json,
)

__all__ = ["add", "remove"]

_BETWEEN = re.compile(r"[\s,:]*")


def add(document: Document, keys: Keys, value: Any) -> None:
    """A new last member of the table or list at `keys[:-1]`."""
    expected = copy.deepcopy(document.data)
    parent = find(expected, keys[:-1])
    if isinstance(parent, list):
        parent.append(value)
    else:
        parent[keys[-1]] = value
    ways = (_append_toml, _insert_toml, _add_toml) if document.is_toml else (_add_json,)
    _edit(document, ways, expected, keys, value)


def remove(document: Document, keys: Keys) -> None:
    expected = copy.deepcopy(document.data)
    del find(expected, keys[:-1])[keys[-1]]
    _edit(document, [_remove_toml if document.is_toml else _remove_json], expected, keys)


def _edit(
    document: Document, ways: Sequence[Callable[..., str]], expected: Any, keys: Keys, *value: Any
) -> None:
    """Takes the first way whose text reads back as `expected`."""
    for way in ways:
        with contextlib.suppress(ValueError, LookupError, TypeError):
            data = document.parse(text := way(document.text, keys, *value))
            if _without_empty_tables(data) == _without_empty_tables(expected):
                document.text, document.data = text, data
                return
    name = ".".join(map(str, keys))
    raise DocumentError(f"cannot change {name} in {document.file} as it is laid out")


def _without_empty_tables(data: Any) -> Any:
    """In TOML, a table that has no header of its own goes with its last member."""
    if not isinstance(data, dict):
        return data
    members = ((key, _without_empty_tables(value)) for key, value in data.items())
    return {key: value for key, value in members if value != {}}


class _Member(NamedTuple):
    start: int
    value: int
    end: int


def _locate(text: str, keys: Keys) -> tuple[int, dict[str | int, _Member], int]:
    """The opening bracket, the members and the closing bracket of the container at `keys`."""
    plain, decode = plain_json(text), json.JSONDecoder().raw_decode

    def skip(position: int) -> int:
        gap = _BETWEEN.match(plain, position)
        return gap.end() if gap else position

    opening = skip(0)
    while True:
        members: dict[str | int, _Member] = {}
        start = skip(opening + 1)
        while plain[start] not in "]}":
            key, after = decode(plain, start) if plain[opening] == "{" else (len(members), start)
            members.pop(key, None)  # Of two with one name, the last counts.
            members[key] = _Member(start, skip(after), decode(plain, skip(after))[1])
            start = skip(members[key].end)
        if not keys:
            return opening, members, start
        opening, keys = members[keys[0]].value, keys[1:]


def _add_json(text: str, keys: Keys, value: Any) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    if not plain_json(text).strip():
        text += f"{newline if text.strip() else ''}{{}}{newline}"
    opening, members, closing = _locate(text, keys[:-1])
    step = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
    outer = newline + step * (len(keys) - 1)
    name = "" if isinstance(keys[-1], int) else f"{json.dumps(keys[-1])}: "
    member = name + json.dumps(value, indent=step, ensure_ascii=False)
    member = f"\n{member}".replace("\n", outer + step)
    end = len(text[:closing].rstrip())  # After any comment on the last member.
    if "\n" not in text[opening:closing]:
        member = f" {name}{json.dumps(value, ensure_ascii=False)}" if members else member + outer
    if not members:
        return text[:end] + member + text[end:]
    last = [*members.values()][-1].end
    if "," in blank(COMMENT, text)[last:closing]:
        return f"{text[:end]}{member},{text[end:]}"
    return f"{text[:last]},{text[last:end]}{member}{text[end:]}"


def _remove_json(text: str, keys: Keys) -> str:
    opening, members, closing = _locate(text, keys[:-1])
    member, bare = members[keys[-1]], blank(COMMENT, text)
    comments = (found[1] for found in COMMENT.finditer(text, member.start, member.end))
    kept = "".join(f" {comment}\n" for comment in comments if comment)
    before, after = text[: member.start], text[member.end :]
    if comma := re.compile(r"\s*,").match(bare, member.end):
        after = text[member.end : comma.end() - 1] + text[comma.end() :]
    elif len(members) > 1:
        comma_at = bare.rindex(",", 0, member.start)
        before = before[:comma_at] + before[comma_at + 1 :]
    elif not (before[opening + 1 :] + kept + text[member.end : closing]).strip():
        return text[: opening + 1] + text[closing:]
    # The line break before it stays if it ends a comment, and nothing else would.
    follows_comment = (
        bare[: member.start].rstrip() != text[: member.start].rstrip()
        and "//" in (before.rstrip().rpartition("\n")[2])
    )
    if not follows_comment or re.match(r"[ \t]*\r?\n", after):
        before = before.rstrip()
    return before + kept + after


def _append_toml(text: str, keys: Keys, value: Any) -> str:
    """A new table goes last. tomlkit would put it between another table and that one's comment."""
    for key in reversed(keys):
        value = {key: value}
    body = _plain_toml(text)
    return _laid_out_as(text, (body and body + "\n") + tomlkit.dumps(value))


def _insert_toml(text: str, keys: Keys, value: Any) -> str:
    """A plain value goes right under its table's header, for the same reason."""
    table = re.escape(".".join(map(str, keys[:-1])))
    line, body = tomlkit.dumps({str(keys[-1]): value}), _plain_toml(text)
    return _laid_out_as(text, re.sub(rf"(?m)^\[{table}].*\n", lambda one: one[0] + line, body))


def _add_toml(text: str, keys: Keys, value: Any) -> str:
    """For inline tables and dotted keys."""
    document = tomlkit.parse(_plain_toml(text))
    find(document, keys[:-1])[keys[-1]] = value
    return _laid_out_as(text, tomlkit.dumps(document))


def _remove_toml(text: str, keys: Keys) -> str:
    document = tomlkit.parse(old := _plain_toml(text))
    del find(document, keys[:-1])[keys[-1]]
    # tomlkit takes a table's comments with it, even those above the next table's header.
    lines = difflib.ndiff(old.splitlines(True), tomlkit.dumps(document).splitlines(True))
    kept = (line[2:] for line in lines if re.match(r"[ +]|- \s*#", line))
    return _laid_out_as(text, "".join(kept))


def _plain_toml(text: str) -> str:
    body = text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\n")
    return body and body + "\n"


def _laid_out_as(old: str, new: str) -> str:
    """With the byte order mark, the line ends and the last blank lines of `old`."""
    if not (new := new.rstrip("\n")):
        return ""
    ending = old[len(old.rstrip("\r\n")) :] if old else "\n"
    mark = "\ufeff" if old.startswith("\ufeff") else ""
    return mark + (new.replace("\n", "\r\n") if "\r\n" in old else new) + ending
