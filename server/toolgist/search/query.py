"""What a search looks for."""

import functools

from toolgist.search.dialects import spell
from toolgist.text.patterns import Pattern, PatternError, compile_pattern

__all__ = ["Query"]


class Query:
    """Raises `PatternError`, which is the same whichever engine would have run."""

    def __init__(
        self,
        pattern: str,
        *,
        literal: bool = False,
        ignore_case: bool = False,
        multiline: bool = False,
        context: int = 0,
        fallback_encoding: str = "cp1252",
    ) -> None:
        self.ignore_case = ignore_case
        self.multiline = multiline
        self.context = context
        self.fallback_encoding = fallback_encoding
        self.dialects = spell(
            pattern, literal=literal, multiline=multiline, fallback_encoding=fallback_encoding
        )
        self.seeks_carriage_return = "\r" in pattern or (not literal and r"\r" in pattern)
        try:
            self._for_ascii = self._compile(self.dialects.ascii)
        except PatternError:
            compile_pattern(pattern)  # Its error quotes the pattern as it was written.
            raise

    def pattern_for(self, text: bytes) -> Pattern:
        return self._for_ascii if text.isascii() else self._for_unicode

    def first_match(self, line: str) -> int:
        """The offset of the first match; 0 if there is none."""
        data = line.encode(errors="replace")
        match = self.pattern_for(data).search(data)
        at = len(data[: match.start()].decode(errors="replace")) if match else 0
        is_early = match and self.dialects.starts_early and not data.isascii()
        return at + 1 if is_early and not line[at : at + 1].replace("_", "a").isalnum() else at

    def _compile(self, pattern: str) -> Pattern:
        return compile_pattern(pattern, ignore_case=self.ignore_case, multiline=self.multiline)

    @functools.cached_property
    def _for_unicode(self) -> Pattern:
        try:
            return self._compile(self.dialects.unicode)
        except PatternError:  # Hundreds of Unicode classes are more than RE2 will hold.
            return self._for_ascii
