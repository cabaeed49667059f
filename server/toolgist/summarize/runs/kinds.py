"""What one line of a tool's output is, judged by that line alone."""

import re
from enum import Enum, auto

from toolgist.summarize.runs import wording
from toolgist.summarize.runs.dull import is_noise, is_progress
from toolgist.summarize.runs.hints import may_matter
from toolgist.summarize.runs.places import find_place, in_library, leading_place
from toolgist.summarize.runs.rows import is_listed_row
from toolgist.summarize.runs.totals import counts_failures, is_total

__all__ = ["Kind", "kind_above_a_snippet", "kind_of"]


class Kind(Enum):
    BLANK = auto()
    NOISE = auto()
    """A rule, a row of carets, or advice that is the same for every failure."""
    PROGRESS = auto()
    """Work that went well: a passing test, a download, a compiler's command line."""
    LIBRARY = auto()
    """A stack frame in code that is not the user's."""
    FRAME = auto()
    SOURCE = auto()
    """Quoted code, behind a gutter."""
    VALUE = auto()
    """One side of a comparison, or a line of a diff."""
    TOTAL = auto()
    ECHO = auto()
    """A wrapper's word that something inside it failed."""
    TITLE = auto()
    """Says what failed, but not why."""
    ERROR = auto()
    LOGGED = auto()
    """An error in a program's own log, which it may well have survived."""
    REMARK = auto()
    """A place and a message, with no severity."""
    TROUBLE = auto()
    """Prose with a word of failure in it."""
    WARNING = auto()
    TEXT = auto()


_FRAME = re.compile(
    r"\s*+(?:(?:# +)?at:? \S|File \"|from \S+:\d+|# \S+:\d+|#\d+ +\S|[❯›] .*:\d+:\d+$"
    r"|--> |::: |╭─|┌─|,-\["
    r"|by 0x|\d+: +(?:0x|<|\w+::)|created by \S+|Error Trace:|In file included from "
    r"|[\w./-]++(?:\(\*\w+\)[\w.]++)?\((?:\{*0x[\w?, {}.]*|\.\.\.)\)$"  # Go
    r"|(?=main\.|testing\.|[\w.-]+/)[\w./-]++(?:\(\*\w+\)[\w.]++)?\(\)$"
    r"|[\w.$/<>@]++\((?:[\w$]+\.\w+:\d+|Native Method|Unknown Source)\)$"  # Java
    r"|\S+:\d+(?::in [`']|: in \S+$|:\d+: +(?:recursively )?required (?:from|by) ))"
)
_PROSE_AT = re.compile(r"\s*(?:#|at [a-z]+ [a-z]+ )")
_SOURCE = re.compile(
    r"\s*+(?:[>❯] *)?(?:\d+ *[|│┃]|(?<= )\d+: |\d+\t|[|┃](?!-|.*(?i:error|fail))"
    r"|(?:except|if|elif|class) [\w(].*:$"
    r"|raise [A-Z]\w+\(|throw new |│ *[\^·─╰┬]|[:·] +[\^`|─╰])"
)
_NPM_PREFIX = re.compile(r"(?:npm (?:error|ERR!) )++")
"""npm puts it before every line of a failure, its usage text included."""
_BOXED = re.compile(r"\s*+│[ │]*+(?![\^·─╰┬])")
_VALUE = re.compile(
    r"[\s#]*+(?:(?:-{3,} )?Result (?:was|should)[^:]{0,40}:"
    r"|(?i:expected|actual|received|got|want(?:ed)?|have|left|right|obtained|found|but"
    r"|required|which is"
    r"|to (?:equal|be|contain))(?:[ -]\w+){0,3} *[:=]|[-+](?![-+]{2}|-\w|$)|Expected\b)"
)
_WRAPPED_CELL = re.compile(r" +\| {5,9}\| \S| {16,}\| [\w\[<]")
_LEVELS = {"debug": Kind.PROGRESS, "quiet": Kind.TEXT, "warning": Kind.WARNING, "fatal": Kind.ERROR}
_PLAIN_MARKS = {"x ": Kind.ERROR, "! ": Kind.WARNING}
_SEVERITIES = {"warning": Kind.WARNING, "note": Kind.TEXT}


def kind_of(text: str) -> Kind:
    if not text.strip():
        return Kind.BLANK
    if is_progress(text):
        return Kind.TOTAL if text[0] in "o[" and is_total(text) else Kind.PROGRESS
    if is_noise(text):
        return Kind.NOISE
    if boxed := _BOXED.match(text):
        return kind_of(text[boxed.end() :])
    if (npm := _NPM_PREFIX.match(text)) and not wording.ECHO.match(text):
        return kind_of(text[npm.end() :])
    if _FRAME.match(text):
        return _frame(text)
    if is_listed_row(text):
        kind = _alarm(text.replace("|", " "))
        return Kind.REMARK if kind in (Kind.TEXT, Kind.TROUBLE) else kind
    if _WRAPPED_CELL.match(text):
        return Kind.TEXT
    if _SOURCE.match(text):
        return Kind.SOURCE
    if placed := leading_place(text):
        return _diagnostic(text, placed[1])
    if wording.LOG_START.match(text) and (level := wording.LOG_LEVEL.search(text[:120])):
        return _LEVELS.get(level.lastgroup or "", Kind.LOGGED)
    if is_total(text) and not wording.ECHO.search(text):
        return Kind.TITLE if text.endswith(":") and counts_failures(text) else Kind.TOTAL
    if _VALUE.match(text) or text.endswith(wording.UNFINISHED):
        return Kind.VALUE
    if not may_matter(text):
        return Kind.TEXT
    return Kind.ECHO if wording.ECHO.search(text) else _alarm(text)


def kind_above_a_snippet(text: str, below: str) -> Kind | None:
    """Without Unicode, a diagnostic's mark is a letter: only its snippet shows it to be one."""
    mark = _PLAIN_MARKS.get(text.lstrip()[:2])
    return mark if mark and below.lstrip().startswith(",-[") else None


def _frame(text: str) -> Kind:
    if in_library(text):
        return Kind.LIBRARY
    if find_place(text):
        return Kind.FRAME
    return _alarm(text) if _PROSE_AT.match(text) and " 0x" not in text else Kind.LIBRARY


def _diagnostic(text: str, message: str) -> Kind:
    """`message` is what follows the place that `text` starts with."""
    if severity := wording.SEVERITY.search(message[:40]):
        return _SEVERITIES.get(severity.lastgroup or "", Kind.ERROR)
    kind = _alarm(message.lstrip(":) -"))
    if kind not in (Kind.TEXT, Kind.TROUBLE):
        return kind
    return Kind.REMARK if len(message.split()) > 1 else _frame(text)


def _alarm(text: str) -> Kind:
    if wording.WARNING.match(text) or wording.FORESEEN.search(text):
        return Kind.WARNING
    if grade := wording.GRADE.search(text):
        return Kind.ERROR if grade["grave"] else Kind.WARNING
    if wording.BARE_ERROR.match(text) or wording.TRACEBACK.match(text):
        return Kind.TITLE
    if "DATA RACE" in text or "Sanitizer:" in text:  # They call themselves warnings.
        return Kind.ERROR
    if severity := wording.SEVERITY.search(text[:160]):
        return _SEVERITIES.get(severity.lastgroup or "", Kind.ERROR)
    if wording.ERROR.search(text) or wording.CAUSED_BY.match(text):
        return Kind.ERROR
    if wording.TITLE.search(text):
        return Kind.TITLE
    return Kind.TROUBLE if wording.speaks_of_trouble(text) else Kind.TEXT
