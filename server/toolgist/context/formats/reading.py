"""What each format makes of a provider's reply."""

from typing import Any

from attrs import frozen

from toolgist_protocol import Json

__all__ = ["Piece", "Reading", "WrittenCall", "without_nulls"]


@frozen
class WrittenCall:
    id: str | None
    name: str
    arguments: Any


@frozen
class Piece:
    """A part of the reply, and what it says. Reasoning has neither text nor a call."""

    value: Json
    text: str = ""
    call: WrittenCall | None = None


@frozen
class Reading:
    pieces: list[Piece]
    stop_reason: str | None


def without_nulls(value: Json) -> Json:
    """An SDK's dump has a null for each field that the reply lacked, and a request may not."""
    return {key: item for key, item in value.items() if item is not None}
