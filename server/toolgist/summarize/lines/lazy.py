"""Patterns that are compiled at their first use, since a command's start would wait for all."""

import re
from typing import Any, cast

__all__ = ["lazy"]


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(*self._arguments), name))
        return found


def lazy(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Lazy(source, flags))
