"""The ways in which tools say that something is wrong."""

from toolgist.summarize.lines.lazy import lazy
from toolgist.summarize.lines.words import TROUBLE_WORDS

__all__ = [
    "ASSERTION",
    "BARE_ERROR",
    "CAUSED_BY",
    "CHAINING",
    "ECHO",
    "ERROR",
    "FORESEEN",
    "GRADE",
    "LOG_LEVEL",
    "LOG_START",
    "SEVERITY",
    "TITLE",
    "TRACEBACK",
    "UNFINISHED",
    "WARNING",
    "speaks_of_trouble",
]

TRACEBACK = lazy(r"[\s+|]*+(?:Exception Group )?Traceback \(most recent call")
CAUSED_BY = lazy(r"\s*+(?:[│├╰─▶>]+ *)?(?:[Cc]aused by|\[?cause\]?:|---> )")
CHAINING = ("During handling of the above", "The above exception was")
UNFINISHED = (" but was", " but got", " evaluated to")
"""Ends of a line whose value is on the next."""
ASSERTION = lazy(r"(?i)assert|\bexpect|comparison|should|\bwant\b|not equal")

LOG_START = lazy(
    r"(?:\W{0,2}|\[ +)(?:(?:[A-Z][a-z]{2},? +){0,2}\d(?: ?[\d.:/_-]){5}|time=|ts=|level="
    r"|[\w-]+\] [A-Z]{4}|[IWEF]\d{4} "
    r"|(?:INFO|DEBUG|TRACE)\b(?!\])|(?:ERROR|WARNING)(?::[\w.]+:| {2,}[\w.]+:))"
)
LOG_LEVEL = lazy(
    r"(?:^|[\s\[|:(])(?:(?P<quiet>INFO|[Ll]evel=info|^I\d{4})"
    r"|(?P<debug>DEBUG|TRACE|[Ll]evel=(?:debug|trace))"
    r"|(?P<warning>WARN(?:ING)?|[Ll]evel=warn\w*|^W\d{4})"
    r"|(?P<fatal>FATAL|CRITICAL|PANIC|[Ll]evel=(?:fatal|critical|panic)|^F\d{4})"
    r"|ERROR|ERRO?|SEVERE|[Ll]evel=error|^E\d{4})(?:[\s\]|:)]|$)"
)
SEVERITY = lazy(
    r"(?:^|[\s\[:]|(?<![\w>])\()(?:(?P<warning>[Ww]arn(?:ing)?|WARN(?:ING)?|⚠|[A-Z]\w*Warning"
    r"|style|convention|refactor|information|performance|portability)"
    r"|(?P<note>note|help|hint|info)|[Ee]rror|ERROR|[Ff]atal|FATAL|CRITICAL|panic|PANIC)"
    r"(?: ?\[[\w/:-]+\]| ?\([\w/-]+\)| [A-Z]+-?\d+)?(?::(?!:)|[\])]|  )"
)
WARNING = lazy(
    r"(?!.*(?:DATA RACE|Sanitizer))"
    r"(?:\W*+(?:npm |\d+:\d+ +)?(?:(?i:warn(?:ing)?|deprecat\w+)\b|[wW]: )|\s*(?:⚠|\(!\) )"
    r"|CMake \w* ?Warning)"
)
ERROR = lazy(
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
TITLE = lazy(
    r"(?<![\w/-])(?:FAIL(?:ED|URE)?|TIMEOUT)(?![\w/-]|\.\w)|[✗✘✖✕❌⨯]|: Failure$"
    r"|(?:\.\.\.|\*\*\*) ?(?:Failed|ERROR)|\.\.\.\W{0,2}fail(?:ed)?\W?$|^\s*<(?:failure|error)\b"
    r"|^\s*+(?:not ok\b|[×●] |\d+\) \S|#? *Fail(?:ed|ure)\b(?! to)"
    r"|\(fail\)|XPASS: "
    r"|(?:Failing|Errored) \w+:$"
    r"|> \[.+\] RUN .*:$|diff -(?:-git|[a-zA-Z]+\d*) |Diff in |(?:Current thread"
    r"|Thread) 0x\w+ .*most recent call first"
    r"|\* What went wrong)"
)
FORESEEN = lazy(r"\(TODO\)|(?i:\b(?:known|expected) failure\b)")
"""A failure that the suite is told to expect."""
GRADE = lazy(
    r"(?i)\bseverity\W{1,4}(?:(?P<grave>(?:critical|high)\b|5\)$)|(?:medium|moderate|low)\b|[1-4]\)$)"
)
"""How a scanner rates a finding."""
BARE_ERROR = lazy(r"\W*+(?:\d+\) )?(?i:(?:caused an )?errors?|failures?|failure/error)\W*$")
ECHO = lazy(
    r"^\s*(?:g?make(?:\[\d+\])?: (?:\*\*\*.*Error \d|Target |\*\*\* Waiting)|ninja: build stopped"
    r"|collect2: |npm (?:ERR!|error) (?:code|path|command|errno|Lifecycle|workspace|location|cwd)"
    r"|error: (?:could not compile|aborting due|test (?:run )?failed|recipe )|exit status \d+$"
    r"|FAILURE: Build|rake aborted|(?:\[\w+\] )?BUILD FAIL|FAIL(?:ED|URES!)?$|.?ELIFECYCLE)"
    r"|(?i:(?:command|process|script|session|task)\b.{0,120}(?:failed with|exited with|exited \()"
    r" ?(?:exit |error )?(?:code|status)?:? ?\d+\W*$)"
)

_TROUBLE = lazy(rf"(?<![\w/.=-])(?:{TROUBLE_WORDS})(?:[a-z]{{0,4}}|ilit(?:y|ies))(?![\w/=-]|\.\w)")
_HARMLESS = lazy(
    r"\b(?:no|0|zero|without|ignor\w+|expected) (?:\w+ )?(?:errors?|fail\w*|conflicts?|vulnerab\w+)"
    r"|\b(?:errors?|fail\w*)\"?(?:[:=] ?| +)(?:0|false|null|none|<nil>)\b|\"\w+\"(?!:)"
)
# Tests are named in plain sentences, which often speak of errors.
_SENTENCE = lazy(r"\s+[a-z][A-Za-z ,'-]*(?: \(\d+ ?m?s\))?$")


def speaks_of_trouble(text: str) -> bool:
    return bool(_TROUBLE.search(_HARMLESS.sub("", text.lower()))) and not _SENTENCE.match(text)
