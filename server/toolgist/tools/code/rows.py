"""Gathers a code tool's rows, and what its outcome must say about them."""

from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from attrs import evolve

from toolgist.code.analysis import Analysis
from toolgist.code.languages import language_of
from toolgist.code.reports import FileUses, heading, use_row
from toolgist.core.cancellation import CancelledError
from toolgist.core.outcome import Outcome, stopped
from toolgist.core.tool import Sink
from toolgist.text.lines import first_of

__all__ = ["CodeRows", "reporting"]

_KINDS_IN_A_NOTE = 5


class CodeRows:
    def __init__(self) -> None:
        self.rows: list[str] = []
        self.files: dict[str, None] = {}
        self.secrets: list[str] = []
        self._by_word: dict[str, None] = {}

    @property
    def next_line(self) -> int:
        return len(self.rows) + 1

    def add_file(self, path: str, analysis: Analysis) -> None:
        """For each file that a row comes from."""
        self.files[path] = None
        self.secrets += analysis.secrets
        if analysis.by_word:
            kind = PurePosixPath(path).suffix or PurePosixPath(path).name
            self._by_word[f"{path} (too large to parse)" if language_of(path) else kind] = None

    def add_rows(self, rows: Iterable[str]) -> None:
        self.rows += rows

    def add_uses(self, path: str, analysis: Analysis) -> FileUses:
        file = FileUses(path, analysis.uses, analysis.by_word, self.next_line)
        self.add_file(path, analysis)
        self.add_rows([heading(file), *map(use_row, file.uses)])
        return file

    def notes(self) -> list[str]:
        kinds = list(self._by_word)
        listed = first_of(kinds, _KINDS_IN_A_NOTE)
        note = f"No grammar for {listed}: fell back to word search, comments included"
        return [note] if kinds else []


def reporting(work: Callable[[CodeRows], Outcome], output: Sink) -> Outcome:
    """Rows are written only at the end, cancelled or not, when their secrets go with them."""
    report = CodeRows()
    try:
        outcome = work(report)
    except CancelledError:
        outcome = stopped("Tool", "cancelled")
    output.write("".join(f"{row}\n" for row in report.rows))
    return evolve(outcome, files=list(report.files), secrets=report.secrets)
