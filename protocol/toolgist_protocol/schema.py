"""The protocol's JSON Schema, generated from its types. `make schema` writes it."""

import json
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs

from toolgist_protocol.agents import Provider
from toolgist_protocol.methods import CLIENT_REQUESTS, NOTIFICATIONS, REQUESTS, VERSION
from toolgist_protocol.results import MessageKind, Mode, Severity, Status
from toolgist_protocol.wire import Json, wire_name

__all__ = ["schema", "schema_text"]

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
_CHOICE_NAMES = {
    MessageKind: "MessageKind",
    Mode: "Mode",
    Provider: "Provider",
    Severity: "Severity",
    Status: "Status",
}


def schema() -> Json:
    """Each type is under `$defs`, and the tables before it give those of each method."""
    definitions: Json = {}
    # First, because a type that clients also send must let them leave out what has a default.
    sent = _Describer(definitions, defaults_are_optional=True)
    params = {name: sent.describe(method.params) for name, method in REQUESTS.items()}
    received = _Describer(definitions, defaults_are_optional=False)
    requests = {
        name: {"params": params[name], "result": received.describe(method.result)}
        for name, method in REQUESTS.items()
    }
    client_requests = {
        name: {"params": received.describe(method.params), "result": sent.describe(method.result)}
        for name, method in CLIENT_REQUESTS.items()
    }
    notifications = {
        name: {"params": received.describe(method.params)} for name, method in NOTIFICATIONS.items()
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "The toolgist protocol",
        "version": VERSION,
        "requests": requests,
        "clientRequests": client_requests,
        "notifications": notifications,
        "$defs": dict(sorted(definitions.items())),
    }


def schema_text() -> str:
    return json.dumps(schema(), indent=2) + "\n"


@attrs.frozen
class _Describer:
    definitions: Json
    defaults_are_optional: bool

    def describe(self, hint: Any) -> Json:
        origin, members = get_origin(hint), get_args(hint)
        if hint is Any:
            return {}
        if hint in _SCALARS:
            return {"type": _SCALARS[hint]}
        if origin in (Union, UnionType):
            return {"anyOf": [self.describe(member) for member in members]}
        if origin is list:
            return {"type": "array", "items": self.describe(members[0])}
        if origin is tuple and len(set(members)) == 1:
            size = {"minItems": len(members), "maxItems": len(members)}
            return {"type": "array", "items": self.describe(members[0]), **size}
        if origin is dict:
            return {"type": "object", "additionalProperties": self.describe(members[1]) or True}
        if origin is Literal:
            return self._named(_CHOICE_NAMES[hint], {"type": "string", "enum": list(members)})
        return self._named(hint.__name__, self._object(hint))

    def _named(self, name: str, definition: Json) -> Json:
        self.definitions.setdefault(name, definition)
        return {"$ref": f"#/$defs/{name}"}

    def _object(self, cls: type) -> Json:
        properties, required = {}, []
        for field in attrs.fields(cls):
            described = properties[wire_name(field)] = self.describe(field.type)
            if (minimum := getattr(field.validator, "minimum", None)) is not None:
                described["minimum"] = minimum
            if field.default is attrs.NOTHING or not self.defaults_are_optional:
                required.append(wire_name(field))
            elif isinstance(field.default, str | int):
                described["default"] = field.default
        description = {"description": cls.__doc__} if cls.__doc__ else {}
        return {**description, "type": "object", "properties": properties, "required": required}


if __name__ == "__main__":
    print(schema_text(), end="")
