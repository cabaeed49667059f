"""Parses an HTML page, keeps the part that a reader came for, and lays out its tables."""

import re
from collections.abc import Callable
from typing import Any

from bs4 import BeautifulSoup, Tag

__all__ = ["HtmlPage", "fill_row_spans"]

_MAX_DEPTH = 150
"""Deeper tags are dropped and their text is kept: conversion recurses."""
_UNREADABLE = frozenset(
    {
        "title",
        "script",
        "style",
        "template",
        "svg",
        "canvas",
        "iframe",
        "object",
        "select",
        "dialog",
    }
)
_SURROUNDINGS = frozenset({"nav", "footer", "noscript"})
_SURROUNDING_ROLES = frozenset({"navigation", "banner", "contentinfo", "search"})
_LINE_NUMBER_CLASSES = frozenset({"linenos", "lineno", "line-number", "line-numbers-rows"})
_MIN_MAIN_SHARE = 0.2
_MAX_COLUMNS, _MAX_ROWS = 1000, 65534
"""HTML's own limits on a span."""
_MAX_ADDED_CELLS = 100_000
_REPEATED_CHARS = 80


class HtmlPage(BeautifulSoup):
    def __init__(self, html: str, check: Callable[[], None]) -> None:
        self._check = check
        # The first tag makes it plain that this is neither XML nor a file's name.
        super().__init__("<!DOCTYPE html><html>" + html, "lxml")

    def handle_starttag(self, name: str, *rest: Any, **named: Any) -> Tag | None:
        self._check()
        if len(self.tagStack) > _MAX_DEPTH and name not in _UNREADABLE:
            self.handle_data(" ")
            return None
        return super().handle_starttag(name, *rest, **named)

    def content(self) -> Tag:
        """Takes the rest out of the page. One that has nothing but navigation keeps that."""
        self._remove(_is_unreadable)
        if sum(map(_length, self._outermost(_is_surrounding))) < _length(self):
            self._remove(_is_surrounding)
        mains = self._outermost(lambda tag: tag.name == "main" or tag.get("role") == "main")
        is_marked = len(mains) == 1 and _length(mains[0]) >= _MIN_MAIN_SHARE * _length(self)
        return mains[0] if is_marked else self

    def _remove(self, is_unwanted: Callable[[Tag], bool]) -> None:
        for tag in self._outermost(is_unwanted):
            self._check()
            tag.clear()
            tag.name = "span"  # Taking it out of a long list of siblings would be slow.

    def _outermost(self, matches: Callable[[Tag], bool]) -> list[Tag]:
        found: list[Tag] = []
        pending: list[Tag] = [self]
        while pending:
            self._check()
            for child in pending.pop().children:
                if isinstance(child, Tag):
                    (found if matches(child) else pending).append(child)
        return found


def _is_unreadable(tag: Tag) -> bool:
    if tag.name in _UNREADABLE:
        return True
    if _LINE_NUMBER_CLASSES.intersection(tag.get_attribute_list("class")):
        return not any(map(str.isalpha, tag.get_text()))
    if tag.name == "button":
        return tag.get_text().strip().startswith("Copy")
    is_hidden = tag.has_attr("hidden") and tag.get("hidden") != "until-found"
    # A hidden tab often holds the same example in another language.
    return is_hidden and tag.find("pre") is None


def _is_surrounding(tag: Tag) -> bool:
    return tag.name in _SURROUNDINGS or tag.get("role") in _SURROUNDING_ROLES


def _length(tag: Tag) -> int:
    return sum(map(len, tag.stripped_strings))


def fill_row_spans(table: Tag, check: Callable[[], None]) -> None:
    """Repeats a cell in each row that it spans, so that the others stay in their columns."""
    spanning: dict[int, tuple[str, int, int]] = {}  # By column: text, width and last row.
    group, added = None, 0
    for number, row in enumerate(table.find_all("tr") if table.find(rowspan=True) else []):
        check()
        if added > _MAX_ADDED_CELLS:
            return
        is_same_group, group = row.parent is group, row.parent
        spanning = {
            at: span for at, span in spanning.items() if is_same_group and span[2] >= number
        }
        own, last_column = (
            row.find_all(["td", "th"], recursive=False)[::-1],
            max(spanning, default=-1),
        )
        column = 0
        while own or column <= last_column:
            if own and column not in spanning:
                cell = own.pop()
                width = _span(cell, "colspan", _MAX_COLUMNS) or 1
                if (height := _span(cell, "rowspan", _MAX_ROWS) or _MAX_ROWS) > 1:
                    text = " ".join(cell.get_text().split())
                    text = text if len(text) <= _REPEATED_CHARS else "(as above)"
                    spanning[column] = text, width, number + height - 1
            else:
                text, width, _ = spanning.get(column, ("", 1, 0))
                cell, added = Tag(name="td", attrs={"colspan": str(width)}), added + 1
                cell.string = text
            row.append(cell.extract())
            column += width


def _span(cell: Tag, name: str, limit: int) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", str(cell.get(name, "")))
    return min(int(digits[1]), limit) if digits else 1
