"""The question that a person is asked before a call whose permission is "ask"."""

from collections.abc import Callable

from attrs import frozen

__all__ = ["Ask", "Question"]


@frozen(kw_only=True)
class Question:
    text: str


Ask = Callable[[Question], bool]
"""Whether the person allows it. May block, until the call is cancelled."""
