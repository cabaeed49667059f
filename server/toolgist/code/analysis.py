"""What is kept of one file's text: by its grammar where there is one, else by word."""

from collections.abc import Sequence

from attrs import frozen

from toolgist.code.keywords import keyword_outline
from toolgist.code.outline import definitions
from toolgist.code.parse import Check, parse
from toolgist.code.symbol import Symbol
from toolgist.code.uses import Use, code_uses, word_uses
from toolgist.search.window import Windows
from toolgist.text.secrets import file_secrets

__all__ = [
    "NOTHING",
    "Analysis",
    "read_outline",
    "read_outline_if_named",
    "read_outline_unless_minified",
    "read_uses",
    "read_words",
]

_ITEM_BYTES = 300
_MAX_LINE_CHARS = 300
_MINIFIED_LINE_CHARS = 1000


@frozen(kw_only=True)
class Analysis:
    symbols: Sequence[Symbol] = ()
    names: str = ""
    """Those of the symbols, in lower case, to rule a file out at a glance."""
    uses: Sequence[Use] = ()
    mentions: int = 0
    """Of the name, in comments and strings."""
    by_word: bool = False
    secrets: Sequence[str] = ()
    skipped_as: str = ""
    """Why the file was not read, as an adjective."""

    @property
    def size(self) -> int:
        """Roughly, in bytes of memory."""
        texts = [*(symbol.signature for symbol in self.symbols), *(use.text for use in self.uses)]
        return sum(len(text) + _ITEM_BYTES for text in (*texts, *self.secrets)) + len(self.names)


NOTHING = Analysis()


def read_outline(path: str, text: str, check: Check) -> Analysis:
    parsed = parse(path, text, check)
    found = definitions(parsed, check) if parsed else None
    symbols = keyword_outline(text) if found is None else found
    return Analysis(
        symbols=symbols,
        names="\n".join(symbol.name for symbol in symbols).lower(),
        by_word=found is None,
        secrets=file_secrets(path, text) if symbols else (),
    )


def read_outline_unless_minified(path: str, text: str, check: Check) -> Analysis:
    # Judged by its mean line, so that one embedded image does not count against a file.
    if len(text) > _MINIFIED_LINE_CHARS * (text.count("\n") + 1):
        return Analysis(skipped_as="minified")
    return read_outline(path, text, check)


def read_outline_if_named(path: str, text: str, check: Check, lowered: str) -> Analysis:
    return read_outline_unless_minified(path, text, check) if lowered in text.lower() else NOTHING


def read_uses(path: str, text: str, check: Check, name: str) -> Analysis:
    if name not in text:
        return NOTHING
    if (parsed := parse(path, text, check)) is None:
        return read_words(path, text, check, name)
    lines = _Lines(path, text)
    uses, mentions = code_uses(parsed, name, lines.show, check)
    return Analysis(uses=uses, mentions=mentions, secrets=lines.secrets if uses else ())


def read_words(path: str, text: str, check: Check, name: str) -> Analysis:
    if name not in text:
        return NOTHING
    lines = _Lines(path, text)
    uses = word_uses(text, name, lines.show, check)
    return Analysis(uses=uses, by_word=True, secrets=lines.secrets) if uses else NOTHING


class _Lines:
    """Cuts a file's long lines, and gathers what must be masked in the parts that are shown."""

    def __init__(self, path: str, text: str) -> None:
        self._known = file_secrets(path, text)
        self._windows = Windows()
        self.secrets = list(self._known)

    def show(self, line: str, at: int) -> str:
        if len(line) > _MAX_LINE_CHARS:
            line, secrets = self._windows.cut(line, at, self._known)
            self.secrets += secrets
        return line.strip()
