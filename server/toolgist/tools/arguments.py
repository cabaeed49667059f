"""A tool's arguments are declared once, as an attrs class, which gives its schema and its parser.

Models are loose with arguments, so the parser takes whatever is unambiguous.
"""

import functools
import json
import math
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

import attrs

from toolgist.catalog import fold_name
from toolgist.core.errors import ToolError
from toolgist.core.request import as_object
from toolgist.text.decode import valid
from toolgist.text.notices import is_notice
from toolgist_protocol import Json

__all__ = ["Borrowed", "argument", "coerce", "input_schema", "parse_arguments"]

A = TypeVar("A")

_JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    dict: "object",
    list: "array",
}
_EXAMPLES = {str: "...", int: 1, float: 30, bool: True, dict: {}, list: []}
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_REMARKS = frozenset(
    {"comment", "description", "explanation", "goal", "intent", "justification", "note", "purpose"}
    | {"rationale", "reason", "reasoning", "securityrisk", "summary", "taskprogress", "thought"}
)
"""Ignored. Any other unknown argument fails: ignoring `append` would overwrite a file."""


class Borrowed(NamedTuple):
    """An argument of another agent's tool. A class lists them by name, as `BORROWED`."""

    translate: Callable[[Any, Mapping[str, Any]], Mapping[str, Any]]
    """From its value and the arguments so far, to arguments of our own. Raises `ValueError`."""
    replaces: bool = False
    """What it gives takes in the earlier value, and so does not contradict it."""


class _Declared(NamedTuple):
    description: str = ""
    aliases: Sequence[str] = ()
    minimum: float | None = None
    takes_json: bool = False
    convert: Callable[[Any], Any] | None = None
    items: Json | None = None


class _Field(NamedTuple):
    name: str
    kind: type
    default: Any
    declared: _Declared


def argument(
    description: str,
    *,
    default: Any = attrs.NOTHING,
    aliases: Sequence[str] = (),
    minimum: float | None = None,
    takes_json: bool = False,
    convert: Callable[[Any], Any] | None = None,
    items: Json | None = None,
) -> Any:
    """A field of type str, int, float, bool, dict or list, or one of them `| None`.

    With `takes_json`, an object or array given for a string becomes its JSON text. `convert` sees
    the value as it was given, and may turn another form of it into the usual one. `items` is the
    schema of a list's items, if they are not strings.
    """
    declared = _Declared(description, aliases, minimum, takes_json, convert, items)
    return attrs.field(default=default, metadata={_Declared: declared})


def input_schema(cls: type) -> Json:
    properties = {}
    for field in _fields(cls):
        schema: Json = {"type": _JSON_TYPES[field.kind], "description": field.declared.description}
        if field.kind is list:
            schema["items"] = field.declared.items or {"type": "string"}
        if field.declared.minimum is not None:
            schema["minimum"] = field.declared.minimum
        properties[field.name] = schema
    required = [field.name for field in _fields(cls) if field.default is attrs.NOTHING]
    return {"type": "object", "properties": properties, "required": required}


def parse_arguments(tool: str, cls: type[A], given: Any) -> A:
    return cls(**_values(tool, cls, as_object(given)))


def coerce(value: Any, kind: type) -> Any:
    """`value` as a `kind`, where it can mean only that. Raises `ValueError`."""
    if kind is str and type(value) is int:
        value = str(value)
    elif kind is bool and type(value) in (str, int):
        value = _BOOLEANS.get(str(value).strip().lower())
    elif kind is dict:
        value = as_object(value)
    elif kind in (int, float) and type(value) in (str, int, float):
        value = _number(value, kind)
    if type(value) is not kind:
        name = _JSON_TYPES[kind]
        raise ValueError(f"must be {'an' if name[0] in 'aio' else 'a'} {name}")
    if isinstance(value, str) and valid(value) != value:
        raise ValueError("holds a lone surrogate, which is not text")
    return value


def _values(tool: str, cls: type, given: Any) -> dict[str, Any]:
    if isinstance(given, str) and is_notice(given):  # From `parseReply`, for a call not to run.
        raise ToolError(given.partition(" ")[2].removesuffix("]"))
    if not isinstance(given, dict):
        raise _invalid(tool, cls, "the arguments must be a JSON object")
    by_key, borrowed = _fields_by_key(cls), _borrowed_by_key(cls)
    values: dict[str, Any] = {}

    def take(name: str, field: _Field, value: Any) -> None:
        try:
            value = _field_value(value, field)
        except ValueError as error:
            raise _invalid(tool, cls, f"`{field.name}` {error}", field) from None
        if values.setdefault(field.name, value) != value:
            raise _invalid(tool, cls, f"`{field.name}` is given twice, also as `{name}`", field)

    # Borrowed ones come last, since they may depend on the others.
    for name, value in sorted(given.items(), key=lambda item: fold_name(item[0]) in borrowed):
        key = fold_name(name)
        field = by_key.get(key)
        if value is None or (value == "" and (field.kind is not str if field else key in borrowed)):
            continue
        if field:
            take(name, field, value)
        elif key in borrowed:
            try:
                meant = borrowed[key].translate(value, values)
            except ValueError as error:
                raise _invalid(tool, cls, f"`{name}` {error}") from None
            for own_name, own_value in meant.items():
                if borrowed[key].replaces:
                    values.pop(own_name, None)
                take(name, by_key[fold_name(own_name)], own_value)
        elif key not in _REMARKS:
            known = ", ".join(field.name for field in _fields(cls))
            raise _invalid(tool, cls, f"unknown argument `{name[:40]}` (it takes {known})")
    for field in _fields(cls):
        if field.default is attrs.NOTHING and field.name not in values:
            raise _invalid(tool, cls, f"`{field.name}` is required")
    return values


def _field_value(value: Any, field: _Field) -> Any:
    declared = field.declared
    if field.kind is str and declared.takes_json and isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    value = coerce(declared.convert(value) if declared.convert else value, field.kind)
    if isinstance(value, int | float) and declared.minimum is not None and value < declared.minimum:
        raise ValueError(f"must be at least {declared.minimum}")
    return value


def _number(value: str | float, kind: type) -> float | None:
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    if not math.isfinite(number) or abs(number) > 2**53:
        return None
    return int(number) if kind is int and number.is_integer() else number


def _invalid(tool: str, cls: type, problem: str, culprit: _Field | None = None) -> ToolError:
    shown = [field for field in _fields(cls) if field.default is attrs.NOTHING or field is culprit]
    example = json.dumps({field.name: _EXAMPLES[field.kind] for field in shown})
    return ToolError(f"{tool}: {problem}. A valid call: {example}")


@functools.cache
def _fields_by_key(cls: type) -> dict[str, _Field]:
    fields = _fields(cls)
    by_alias = {fold_name(alias): field for field in fields for alias in field.declared.aliases}
    return by_alias | {fold_name(field.name): field for field in fields}


@functools.cache
def _borrowed_by_key(cls: type) -> dict[str, Borrowed]:
    return {fold_name(name): item for name, item in getattr(cls, "BORROWED", {}).items()}


@functools.cache
def _fields(cls: type) -> list[_Field]:
    hints = get_type_hints(cls)
    return [
        _Field(
            field.name,
            _kind(hints[field.name]),
            field.default,
            field.metadata.get(_Declared, _Declared()),
        )
        for field in attrs.fields(cls)
    ]


def _kind(hint: Any) -> type:
    if isinstance(hint, types.UnionType) or type(None) in get_args(hint):
        hint = get_args(hint)[0]
    kind: type = get_origin(hint) or hint
    return kind
