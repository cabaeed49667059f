"""What one line of a tool's output is, judged by that line alone."""

import re
from enum import Enum, auto

from toolgist.summarize.lines import words
from toolgist.summarize.lines.places import find_place, in_library, is_listed_row, leading_place

__all__ = ["ALARMS", "Kind", "counts_failures", "kind_above_a_snippet", "kind_of"]


_PASSED = re.compile(
    r"[\s│├└─|+'-]*+(?:[✓✔√✅○↓]|ok\b(?!:)|PASS(?:ED)?\b|SKIP(?:PED)?\b"
    r"|XFAIL\b|Passed\b(?! in)|passed +\d+/|\(pass\)"
    r"|=== (?:RUN|PAUSE|CONT|NAME)|\[ *(?:OK|RUN|PASS(?:ED)?|SKIP(?:PED)?) *\]|# Subtest:"
    r"|\S+\.py::(?:\S+$|.*\]$|.* (?:PASSED|SKIPPED|XFAIL|SUBPASS)\b)"
    r"|[a-z]+ #?\d+: (?:ok|OK|passed)\b"
    r"|\[gw\d+\] \[ *\d+%\] (?:PASSED|SKIPPED|XFAIL|XPASS)|not ok .*# (?:TODO|SKIP))"
)
_PASSED_AT_END = re.compile(
    r"(?:(?:\.\.\.|:) ?(?:ok|OK|PASS|[Pp]ass(?:ed)?|skipped|Skipped|ignored|done)|[✓✔]|\[OK\]| = \."
    r"|\s(?:PASSED|SKIPPED|XFAIL|PASS|OK|Passed))(?: +[(\[]?(?:in )? *\d[\w.% ]*[)\]]?| \|)?$"
)
_EXCUSED = re.compile(r" \.\.\. (?:OK: |ignored, |skipped ['\"])")
_WORKING = re.compile(
    r"\s*+(?:\[INFO\] )?(?:(?:Compiling|Checking|Download(?:ing|ed)|Collecting|Installing|Unpacking"
    r"|Fetching|Resolving|Receiving|Extracting|Preparing|Selecting|Setting up|Using cached|Fresh"
    r"|Requirement already|Processing triggers|go: downloading|Progress|remote: Co\w+ing"
    r"|Running (?:unittests|tests/\S+\.rs)|Doc-tests|Finished `\w+`|RUN  v\S+)[ :]"
    r"(?!.*(?i:failed|error:|\.\.\. ?error))|(?:Get|Hit):\d|\[ *\d+(?:%|/\d+)\] (?:Buil|Link|Comp)"
    r"|(?:\S*[/-])?(?:cc|gcc|g\+\+|c\+\+|clang(?:\+\+)?|ar) +-|libtool: (?:compile|link):"
    r"|#*\[command\]|sha256:|[.sxEFS*]{8,}(?: +[\[\d(].*)?$|(?:\S+ )?[.sxXEF]++ +\[ *\d+%\]$"
    r"|.{0,120}(?:\d%\|[^|]*\| *\d|[█━▇]{5}.*\d|\[[=#]{3,}>?[ .-]*\].*\d)"  # Progress bars.
    r"|\* \[new (?:tag|branch)\]"
    r"|Start +\d+: |\++ \w+=)"
)
_DECORATION = re.compile(
    r"[\s|]*+(?:(?:[^\w{}\[\]()]|_ )*+_*$|\[\.\.\.\]$|\.\.\. \d+ (?:more|common)|⎯+\[\d|@@ [-+@]"
    r"|(?:\[\w+\]|npm (?:ERR!|error|notice))\W*$|stack backtrace:|goroutine \d+ .*\]:$"
    r"|index [\da-f]+\.\.|##\[(?:endgroup|debug)|section_(?:start|end):\d|\[Pipeline\] |● Console$"
    r"|\[(?:quoted )?toolgist: \d+ bytes "
    r"|[^\s:]+: In (?:member |lambda )?function"
    r"|Shadow byte|(?:Partially a|A)ddressable: +0|[A-Z]\w+ [a-z ]{5,20}:   +[a-f][\da-f]$"  # ASan
    r"|\d\d:\d\d:\d\d$|std(?:out|err) ───$|\+[-+]+ \d+ -+$"
    r"|(?:=>)?0x[\da-f]+: [\da-f]{2} |npm (?:verbose|http|silly|timing|info) )"
)
_ADVICE = re.compile(
    r"\s*+(?:(?:= )?note: (?:run with `RUST_BACK|Some details are om|This error originates)"
    r"|Memcheck, a memory|For lists of detected|All heap blocks were freed"
    r"|(?:= )?help: (?:to override `-|the following other types)"
    r"|(?:= help: )?[Ff]or (?:more|further) information|Some errors have detailed|-- Docs: "
    r"|\[ERROR\] (?:To see the full|Re-run Maven|For more info|\[Help \d|After correcting|-> \[Help"
    r"|  mvn <|Please refer to|See )|info Visit http"
    r"|npm (?:notice (?:New|Changelog|To update|Run)\b|(?:ERR!|error) A complete log)"
    r"|> Run with --|> Get more help at|\* (?:Try:|Get more help)|\[notice\]|\(Use `node --trace"
    r"|Use \"--rerun-failed|Output from these tests|Please refer to "
    r"|https://www\.shellcheck\.net/wiki/)"
)
_SIGN_OFF = re.compile(
    r"\s*+(?:compilation terminated|Node\.js v\d|Ran all test suites|Snapshots: +0|Time: +\d"
    r"|(?:Start at|Duration)  |[#ℹ] (?:duration_ms|(?:todo|skipped|cancelled) 0)"
    r"|\d+  \S+\.[cm]?tsx?:\d+$|Errors  Files$"
    r"|g?make(?:\[\d+\])?: (?:Entering|Leaving)|Process completed with exit code"
    r"|(?:\[INFO\] )?(?:Total time|Finished at):|=+ (?:test session starts|short test summary)"
    r"|platform \w+ -- Python |(?:cachedir|rootdir|configfile|plugins|testpaths): "
    r"|(?:collecting \.\.\. )?collected \d+ items?$|running \d+ tests?$|TAP version \d|1\.\.\d+$)"
)


_BAD = (
    r"fail(?:ed|ing|ures?|s)?|errors?|errored|problems?|issues?|offen[sc]es?|violations?|aborted"
    r"|high|critical"
)
_ANY = (
    rf"{_BAD}|pass(?:ed|ing|es)?|succe(?:eded|ssful)|warnings?|tests?|examples?|specs?|checks?"
    r"|assertions?|scenarios?|skipped|vulnerabilit(?:y|ies)|total|tests run|findings?"
    r"|low|medium|moderate|flaky"
)
_COUNT = (
    r"(?<![\w.:/#=-])(?:{number} (?:[a-z]+ ){{0,2}}?(?:{nouns})\b(?![=/-]|:.|\.\w)"
    r"|(?:{nouns})(?: ?[:=] *|\s+(?=\d+\s*(?:$|[,|]|-->))){number}(?![\w:/-]|\.\d))"
)
_ANY_COUNT = re.compile(_COUNT.format(number=r"\d[\d,]{0,9}(?<!,)", nouns=_ANY))
_BAD_COUNT = re.compile(_COUNT.format(number=r"[1-9][\d,]{0,9}(?<!,)", nouns=_BAD))
_WORD = re.compile(r"[a-z]{2,}")
_MARKED_COUNT = re.compile(r"\W*+failed\W++[1-9]\d* test")
_NOT_TOTAL = re.compile(r"\W*+(?:not )?ok \d|\s*\d+\) |.*\b(?:error|attempt|line|code|status):? \d")
_MAX_CHARS = 200
_WORDS_PER_COUNT = 7


class Kind(Enum):
    BLANK = auto()
    NOISE = auto()
    """A rule, a row of carets, or advice that is the same for every failure."""
    PROGRESS = auto()
    """Work that went well: a passing test, a download, a compiler's command line."""
    DEBUG = auto()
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


ALARMS = frozenset(
    {Kind.ECHO, Kind.TITLE, Kind.ERROR, Kind.LOGGED, Kind.REMARK, Kind.TROUBLE, Kind.WARNING}
)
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
_LEVELS = {"debug": Kind.DEBUG, "quiet": Kind.TEXT, "warning": Kind.WARNING, "fatal": Kind.ERROR}
_PLAIN_MARKS = {"x ": Kind.ERROR, "! ": Kind.WARNING}
_SEVERITIES = {"warning": Kind.WARNING, "note": Kind.TEXT}


def kind_of(text: str) -> Kind:
    if not text.strip():
        return Kind.BLANK
    if _is_progress(text):
        return Kind.TOTAL if text[0] in "o[" and _is_total(text) else Kind.PROGRESS
    if _is_noise(text):
        return Kind.NOISE
    if boxed := _BOXED.match(text):
        return kind_of(text[boxed.end() :])
    if (npm := _NPM_PREFIX.match(text)) and not words.ECHO.match(text):
        return kind_of(text[npm.end() :])
    if _FRAME.match(text):
        return _frame(text)
    if is_listed_row(text):
        kind = _alarm(text.replace("|", " "))
        return Kind.REMARK if kind in (Kind.TEXT, Kind.TROUBLE) else kind
    if _SOURCE.match(text):
        return Kind.SOURCE
    if placed := leading_place(text):
        return _diagnostic(text, placed[1])
    if words.LOG_START.match(text) and (level := words.LOG_LEVEL.search(text[:120])):
        return _LEVELS.get(level.lastgroup or "", Kind.LOGGED)
    if _is_total(text) and not words.ECHO.search(text):
        return Kind.TITLE if text.endswith(":") and counts_failures(text) else Kind.TOTAL
    if _VALUE.match(text) or text.endswith(words.UNFINISHED):
        return Kind.VALUE
    if not words.may_matter(text):
        return Kind.TEXT
    return Kind.ECHO if words.ECHO.search(text) else _alarm(text)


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
    if severity := words.SEVERITY.search(message[:40]):
        return _SEVERITIES.get(severity.lastgroup or "", Kind.ERROR)
    kind = _alarm(message.lstrip(":) -"))
    if kind not in (Kind.TEXT, Kind.TROUBLE):
        return kind
    return Kind.REMARK if len(message.split()) > 1 else _frame(text)


def _alarm(text: str) -> Kind:
    if words.WARNING.match(text) or words.FORESEEN.search(text):
        return Kind.WARNING
    if grade := words.GRADE.search(text):
        return Kind.ERROR if grade["grave"] else Kind.WARNING
    if words.BARE_ERROR.match(text) or words.TRACEBACK.match(text):
        return Kind.TITLE
    if "DATA RACE" in text or "Sanitizer:" in text:  # They call themselves warnings.
        return Kind.ERROR
    if severity := words.SEVERITY.search(text[:160]):
        return _SEVERITIES.get(severity.lastgroup or "", Kind.ERROR)
    if words.ERROR.search(text) or words.CAUSED_BY.match(text):
        return Kind.ERROR
    if words.TITLE.search(text):
        return Kind.TITLE
    return Kind.TROUBLE if words.speaks_of_trouble(text) else Kind.TEXT


def _is_progress(text: str) -> bool:
    has_passed = _PASSED.match(text) or _PASSED_AT_END.search(text[-40:]) or _EXCUSED.search(text)
    return bool(has_passed or _WORKING.match(text))


def _is_noise(text: str) -> bool:
    return bool(_DECORATION.match(text) or _ADVICE.match(text) or _SIGN_OFF.match(text))


def _is_total(text: str) -> bool:
    """Whether counts are most of what the line says."""
    if len(text) > _MAX_CHARS:
        return False
    text = text.lower()
    counts = len(_ANY_COUNT.findall(text))
    if not counts or (counts == 1 and _NOT_TOTAL.match(text)):
        return False
    return len(_WORD.findall(text)) <= counts * _WORDS_PER_COUNT


def counts_failures(text: str) -> bool:
    text = text.lower()
    return bool(_BAD_COUNT.search(text) or _MARKED_COUNT.match(text))
