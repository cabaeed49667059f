"""Parses an HTML page and keeps the part that a reader came for."""

from collections.abc import Callable
from typing import Any

from bs4 import BeautifulSoup, Tag

__all__ = ["HtmlPage"]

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
