"""The one vocabulary of failure, for outputs of every size."""

import functools
import re

from toolgist.text.patterns import Pattern, compile_pattern, line_indexes, matching_lines

__all__ = [
    "ALARM_WORDS",
    "ASSERTION",
    "BARE_ERROR",
    "CAUSED_BY",
    "CHAINING",
    "DECLARED",
    "ECHO",
    "ERROR",
    "FAILURE_WORDS",
    "FORESEEN",
    "GRADE",
    "LOG_LEVEL",
    "LOG_START",
    "SEVERITY",
    "TITLE",
    "TRACEBACK",
    "UNFINISHED",
    "WARNING",
    "find_alarm",
    "hinted_lines",
    "may_matter",
    "speaks_of_trouble",
]

# These patterns are matched against lower case, by `re` and by RE2.
_GRAVE = (
    r"fail|error|fatal|panic|abort|crash|cannot|could not|unable to|not found|no such|denied"
    r"|refused|timed out|undefined|invalid|conflict|killed|no space|out of memory|segfault"
    r"|unhealthy|expired"
)
_MILD = (
    r"can't|can not|couldn't|forbidden|unauthori[sz]ed|unresolved|unexpected|unrecogni[sz]ed"
    r"|unsupported|unknown|illegal|missing|mismatch|violat|exceed|does not|doesn't|did not|didn't"
    r"|is not|are not|was not|were not|not allowed|not permitted|must |broken|corrupt|deadlock"
    r"|out of (?:date|range|bounds|sync)|overflow|leak|incompatible|vulnerab|rejected|differ"
    r"|would reformat|no matching|no \w+ (?:found|named)|already (?:exists|in use)|unreachable"
    r"|too (?:many|long|large|few)|uninitiali[sz]ed|definitely lost|please run|not met|outdated"
    r"|unpars|incorrect|wrong|multiple definition|duplicate symbol"
)
_MARKS = (
    r"exception|traceback|assert|critical|segmentation|core dumped|oom.kill|sanitizer|data race"
    r"|sig(?:segv|abrt|bus|ill|fpe)|not ok|✗|✘|✖|✕|❌|⨯"
)
ALARM_WORDS = f"{_GRAVE}|{_MARKS}"
"""Words that are alarming wherever they stand."""
_TROUBLE_WORDS = f"{_GRAVE}|{_MILD}"
"""Words by which a plain sentence tells of a failure."""
FAILURE_WORDS = f"{ALARM_WORDS}|{_MILD}"

# Every line that could start a problem matches this, and most others do not.
_HINT = (
    FAILURE_WORDS + r"|warn|deprecat|sever[ei]|exited|exit status|lifecycle|make\S*: |ninja: "
    r"|\(!\)|high: |caused? ?(?:by|\]?:)|xpass: |err[!o\]]|expected|call first|timeout|[×●⚠]"
    r"|\.\w+[:(]\[?\d| line \d"
    r"|^\s*(?:\d+[:)]|l: +\d|[ewf](?::|\d{4})? |x |> \[|\*\* |!|diff |--- )"
)
_ALARM = rf"(?:(?<![\w/.-])(?:{ALARM_WORDS})[a-z]{{0,4}}|error|exception)(?![\w/-]|\.\w|=0)"

# The ways in which tools say that something is wrong, matched against a line as it is.
TRACEBACK = re.compile(r"[\s+|]*+(?:Exception Group )?Traceback \(most recent call")
CAUSED_BY = re.compile(r"\s*+(?:[│├╰─▶>]+ *)?(?:[Cc]aused by|\[?cause\]?:|---> )")
CHAINING = ("During handling of the above", "The above exception was")
UNFINISHED = (" but was", " but got", " evaluated to")
"""Ends of a line whose value is on the next."""
ASSERTION = re.compile(r"(?i)assert|\bexpect|comparison|should|\bwant\b|not equal")

LOG_START = re.compile(
    r"(?:\W{0,2}|\[ +)(?:(?:[A-Z][a-z]{2},? +){0,2}\d(?: ?[\d.:/_-]){5}|time=|ts=|level="
    r"|[\w-]+\] [A-Z]{4}|[IWEF]\d{4} "
    r"|(?:INFO|DEBUG|TRACE)\b(?!\])|(?:ERROR|WARNING)(?::[\w.]+:| {2,}[\w.]+:))"
)
LOG_LEVEL = re.compile(
    r"(?:^|[\s\[|:(])(?:(?P<quiet>INFO|[Ll]evel=info|^I\d{4})"
    r"|(?P<debug>DEBUG|TRACE|[Ll]evel=(?:debug|trace))"
    r"|(?P<warning>WARN(?:ING)?|[Ll]evel=warn\w*|^W\d{4})"
    r"|(?P<fatal>FATAL|CRITICAL|PANIC|[Ll]evel=(?:fatal|critical|panic)|^F\d{4})"
    r"|ERROR|ERRO?|SEVERE|[Ll]evel=error|^E\d{4})(?:[\s\]|:)]|$)"
)
SEVERITY = re.compile(
    r"(?:^|[\s\[:]|(?<![\w>])\()(?:(?P<warning>[Ww]arn(?:ing)?|WARN(?:ING)?|⚠|[A-Z]\w*Warning"
    r"|style|convention|refactor|information|performance|portability)"
    r"|(?P<note>note|help|hint|info)|[Ee]rror|ERROR|[Ff]atal|FATAL|CRITICAL|panic|PANIC)"
    r"(?: ?\[[\w/:-]+\]| ?\([\w/-]+\)| [A-Z]+-?\d+)?(?::(?!:)|[\])]|  )"
)
WARNING = re.compile(
    r"(?!.*(?:DATA RACE|Sanitizer))"
    r"(?:\W*+(?:npm |\d+:\d+ +)?(?:(?i:warn(?:ing)?|deprecat\w+)\b|[wW]: )|\s*(?:⚠|\(!\) )"
    r"|CMake \w* ?Warning)"
)
ERROR = re.compile(
    r"^\W*+(?:[Ee]rror\b(?![-./]\w)|ERRORS?\b|FATAL\b|Fatal\b|ERR_|npm (?:ERR!|error)|[Ee]: |E {3})"
    r"|^! [A-Z].*\.$|^\s*\d+:\d+ +[✖×]|(?:Error|Exception|Failure|Fault)(?: \[\w+\])?: "
    r"|^\W*+(?!except )(?:\S++ ++){0,2}\S*(?:Error|Exception|Failure|Fault)(?: \[\w+\])?\)?:$"
    r"|^\W*+(?:\w+[.:]+)++\w*(?:Error|Exception)$|Fatal Python error"
    r"|Exception in |panicked at|[Aa]ssertion\b.*fail"
    r"|Segmentation fault|core dumped|\bSIG(?:SEGV|ABRT|KILL|BUS|ILL|FPE)\b|Sanitizer:|DATA RACE"
    r"|undefined (?:reference|symbol)|multiple definition|command not found|No such file or dir"
    r"|Permission denied|^Killed|[Oo]ut of memory|\b[Ss]yntax error|CMake Error|^CONFLICT"
    r"|^\*\*\* [A-Za-z]|^\*\* \(|\b(?:Uncaught|Unhandled) |\bError in "
    r"|^[A-Z]\w+ error\b[^:]{0,40}: |^\W*+ASSERT(?:ION)?:|^[\w-]+:(?:ERROR|FATAL) "
    r"| are definitely lost in |^Invalid (?:read|write|free)\b"
    r"|\b[Ee]xpected\b.{1,200} but (?:was|got|found|received)\b"
)
TITLE = re.compile(
    r"(?<![\w/-])(?:FAIL(?:ED|URE)?|TIMEOUT)(?![\w/-]|\.\w)|[✗✘✖✕❌⨯]|: Failure$"
    r"|(?:\.\.\.|\*\*\*) ?(?:Failed|ERROR)|\.\.\.\W{0,2}fail(?:ed)?\W?$|^\s*<(?:failure|error)\b"
    r"|^\s*+(?:not ok\b|[×●] |\d+\) \S|#? *Fail(?:ed|ure)\b(?! to)"
    r"|\(fail\)|XPASS: "
    r"|(?:Failing|Errored) \w+:$"
    r"|> \[.+\] RUN .*:$|diff -(?:-git|[a-zA-Z]+\d*) |Diff in |(?:Current thread"
    r"|Thread) 0x\w+ .*most recent call first"
    r"|\* What went wrong)"
)
DECLARED = re.compile(
    r"(?:\S+: +){0,3}\W{0,2}(?:(?i:error|fatal|panic)(?:\[\w+\]| [A-Z]*\d+)?[:\]]"
    r"|Error |ERROR\b|FATAL\b"
    r"|[\w.]+(?:Error|Exception): |Traceback \(most|Exception in |thread .* panicked)"
    r"|[\w./-]+: (?!$).*(?i:cannot|denied|not found|no such|segmentation)"
)
"""How a program reports an error, as against prose or a trace that speaks of one."""
FORESEEN = re.compile(r"\(TODO\)|(?i:\b(?:known|expected) failure\b)")
"""A failure that the suite is told to expect."""
GRADE = re.compile(
    r"(?i)\bseverity\W{1,4}(?:(?P<grave>(?:critical|high)\b|5\)$)|(?:medium|moderate|low)\b|[1-4]\)$)"
)
"""How a scanner rates a finding."""
BARE_ERROR = re.compile(r"\W*+(?:\d+\) )?(?i:(?:caused an )?errors?|failures?|failure/error)\W*$")
ECHO = re.compile(
    r"^\s*(?:g?make(?:\[\d+\])?: (?:\*\*\*.*Error \d|Target |\*\*\* Waiting)|ninja: build stopped"
    r"|collect2: |npm (?:ERR!|error) (?:code|path|command|errno|Lifecycle|workspace|location|cwd)"
    r"|error: (?:could not compile|aborting due|test (?:run )?failed|recipe )|exit status \d+$"
    r"|FAILURE: Build|rake aborted|(?:\[\w+\] )?BUILD FAIL|FAIL(?:ED|URES!)?$|.?ELIFECYCLE)"
    r"|(?i:(?:command|process|script|session|task)\b.{0,120}(?:failed with|exited with|exited \()"
    r" ?(?:exit |error )?(?:code|status)?:? ?\d+\W*$)"
)

_TROUBLE = re.compile(
    rf"(?<![\w/.=-])(?:{_TROUBLE_WORDS})(?:[a-z]{{0,4}}|ilit(?:y|ies))(?![\w/=-]|\.\w)"
)
_HARMLESS = re.compile(
    r"\b(?:no|0|zero|without|ignor\w+|expected) (?:\w+ )?(?:errors?|fail\w*|conflicts?|vulnerab\w+)"
    r"|\b(?:errors?|fail\w*)\"?(?:[:=] ?| +)(?:0|false|null|none|<nil>)\b|\"\w+\"(?!:)"
)
# Tests are named in plain sentences, which often speak of errors.
_SENTENCE = re.compile(r"\s+[a-z][A-Za-z ,'-]*(?: \(\d+ ?m?s\))?$")


def speaks_of_trouble(text: str) -> bool:
    return bool(_TROUBLE.search(_HARMLESS.sub("", text.lower()))) and not _SENTENCE.match(text)


def find_alarm(text: str) -> int | None:
    """The offset of the first alarming word. Part of a name, as in `errors.py`, is none."""
    found = re.search(_ALARM, text.lower())
    return found.start() if found else None


def may_matter(text: str) -> bool:
    return _compiled().search(text.encode(errors="replace").lower()) is not None


def hinted_lines(data: bytes) -> list[int]:
    """The indexes of the lines of `data` that may matter."""
    starts = (start for start, _, _ in matching_lines(_compiled(), data.lower()))
    return list(line_indexes(data, starts))


@functools.cache
def _compiled() -> Pattern:
    """RE2 is imported and compiles this in less time than `re` compiles it."""
    return compile_pattern(_HINT)
