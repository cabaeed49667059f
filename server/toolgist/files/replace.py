"""Replaces a string in a text: exactly if it is there, or else with other blanks."""

from collections.abc import Callable, Iterator

from attrs import frozen

from toolgist.core.editor import Splice
from toolgist.core.errors import ToolError
from toolgist.files.exact import Span, exact_matches, line_numbers, occurrences
from toolgist.files.loose import loose_matches, respace, why_spacing_matters
from toolgist.files.misses import nearest, why_missed
from toolgist.files.splices import rewrite, with_lf
from toolgist.text.lines import first_of

__all__ = ["Source"]

_LISTED_LINES = 20
_MANY_MATCHES = 1000
_BATCH_CHARS = 1 << 14


@frozen
class Source:
    """A file's text, and the errors that say why something is not found once in it."""

    name: str
    text: str
    check: Callable[[], None]
    is_lossless: Callable[[], bool] = lambda: False
    """Whether any part of the text can be encoded again as the bytes that it came from."""

    def replace(
        self, old: str, new: str, what: str, *, everywhere: bool
    ) -> tuple[list[Splice], list[str]]:
        """The splices, and notes for the model. `what` is how errors name `old`."""
        text = self.text
        if everywhere and (many := self._replace_many(old, new)):
            return many
        if not (spans := exact_matches(text, old, overlapping=not everywhere)):
            return self._replace_loosely(with_lf(old), with_lf(new), what)
        if len(spans) > 1 and not everywhere:
            advice = "; add context to pick one, or set `replace_all`"
            raise self.ambiguity(what, [start for start, _ in spans], advice)
        # Line ends are meant as given only where they show that the file's own were known.
        own_ends = "\r" in old + new and old in text and ("\r\n" in new or with_lf(old) == new)
        if not own_ends and "\r" not in text:
            new, own_ends = with_lf(new), True  # Spares each match a search for its line's end.
        splices = []
        for start, end in spans:
            self.check()
            splices += rewrite(text, start, end, new, own_ends=own_ends)
        return splices, [f"{len(spans)} matches were replaced"] if len(spans) > 1 else []

    def respaced(self, span: Span, old: str, new: str, what: str) -> list[Splice]:
        """For a loose match. Refused if its other blanks could give it another meaning."""
        if reason := why_spacing_matters(self.name, self.text, span, old):
            raise self.miss(what, old, reason)
        return respace(self.text, span, old, new)

    def ambiguity(self, what: str, starts: list[int], advice: str) -> ToolError:
        lines = list(dict.fromkeys(line_numbers(self.text, starts)))
        listed = first_of([str(line) for line in lines], _LISTED_LINES)
        where = f"lines {listed}" if len(lines) > 1 else f"line {listed}"
        return ToolError(f"{what} matches {len(starts)} times in {self.name}, at {where}{advice}")

    def miss(self, what: str, old: str, advice: str | None) -> ToolError:
        problem = f"{what} was not found in {self.name}" + (f"; {advice}" if advice else "")
        near = nearest(with_lf(self.text), old, self.check) if old.strip() else None
        if near is None:
            return ToolError(problem if advice else f"{problem}; nothing in it comes close")
        first, last = near.first, near.last
        where = f"lines {first}-{last}" if last > first else f"line {first}"
        asked = "old_string" if "old_string" in what else "the hunk"
        heading = (
            f"Nearest, at {where} (- {asked}, + the file);"
            f" they first differ at line {near.line}, column {near.column}:"
        )
        return ToolError(problem, "\n".join([heading, *near.comparison, ""]))

    def _replace_loosely(self, old: str, new: str, what: str) -> tuple[list[Splice], list[str]]:
        text = self.text
        spans = loose_matches(text, old)
        if not spans and old.endswith("\n") and not text.endswith("\n"):
            # A reader cannot see that the last line has no line end.
            ended = loose_matches(text + "\n", old)
            if spans := [(start, len(text)) for start, end in ended if end > len(text)]:
                old, new = old[:-1], new.removesuffix("\n")
        if not spans:
            raise self.miss(what, old, why_missed(self.name, text, old, new))
        if len(spans) > 1:
            advice = ", but only with other whitespace; copy one of them exactly"
            raise self.ambiguity(what, [start for start, _ in spans], advice)
        note = f"{what} matched with other whitespace; the file's own was kept"
        return self.respaced(spans[0], old, new, what), [note]

    def _replace_many(self, old: str, new: str) -> tuple[list[Splice], list[str]] | None:
        """A splice for each of a million matches would take a hundred times the file's size."""
        text = self.text
        if "\r" in old + new:
            return None
        if "\n" in old + new and "\r\n" in text:
            if text.count("\r\n") != text.count("\n"):
                return None  # Each match must take the line end of its own line.
            old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
        if (count := text.count(old)) < _MANY_MATCHES:
            return None
        return list(self._batches(old, new)), [f"{count} matches were replaced"]

    def _batches(self, old: str, new: str) -> Iterator[Splice]:
        text, is_lossless = self.text, self.is_lossless()
        start = text.find(old)
        while start >= 0:
            self.check()
            stop = start + len(old) + _BATCH_CHARS
            # Ending at a line's end lets the diff take one batch at a time.
            batch = text[start : text.rfind("\n", start + len(old), stop) + 1 or stop]
            *parts, rest = batch.split(old)
            end = start + len(batch) - len(rest)
            if is_lossless or batch.isascii():
                yield Splice(start, end, new.join(parts) + new)
            else:
                for at in occurrences(batch, old, len(old)):
                    yield Splice(start + at, start + at + len(old), new)
            start = text.find(old, end)
