"""Lines that are never why a command failed, whatever words they hold."""

import re

__all__ = ["is_noise", "is_progress"]

_PASSED = re.compile(
    r"[\s│├└─|+'-]*+(?:[✓✔√✅○↓]|ok\b(?!:)|PASS(?:ED)?\b|SKIP(?:PED)?\b"
    r"|XFAIL\b|Passed\b(?! in)|passed +\d+/|\(pass\)"
    r"|=== (?:RUN|PAUSE|CONT|NAME)|\[ *(?:OK|RUN|PASS(?:ED)?|SKIP(?:PED)?) *\]|# Subtest:"
    r"|[a-z]+ #?\d+: (?:ok|OK|passed)\b"
    r"|\[gw\d+\] \[ *\d+%\] (?:PASSED|SKIPPED|XFAIL|XPASS)|not ok .*# (?:TODO|SKIP))"
)
_PASSED_AT_END = re.compile(
    r"(?:(?:\.\.\.|:) ?(?:ok|OK|PASS|[Pp]ass(?:ed)?|skipped|Skipped|ignored|done)|[✓✔]|\[OK\]| = \."
    r"|\s(?:PASSED|SKIPPED|XFAIL|PASS|OK|Passed))(?: +[(\[]?(?:in )? *\d[\w.% ]*[)\]]?| \|)?$"
)
_WORKING = re.compile(
    r"\s*+(?:\[INFO\] )?(?:(?:Compiling|Checking|Download(?:ing|ed)|Collecting|Installing|Unpacking"
    r"|Fetching|Resolving|Receiving|Extracting|Preparing|Selecting|Setting up|Using cached|Fresh"
    r"|Requirement already|Processing triggers|go: downloading|Progress|remote: Co\w+ing)[ :]"
    r"(?!.*(?i:failed|error:|\.\.\. ?error))|(?:Get|Hit):\d|\[ *\d+(?:%|/\d+)\] (?:Buil|Link|Comp)"
    r"|(?:\S*[/-])?(?:cc|gcc|g\+\+|c\+\+|clang(?:\+\+)?|ar) +-|libtool: (?:compile|link):"
    r"|\[command\]|sha256:|[.sxEFS*]{8,}(?: +[\[\d(].*)?$|\* \[new (?:tag|branch)\]"
    r"|[\d.]+s (?:call|setup|teardown) |Start +\d+: |\++ \w+=)"
)
_DECORATION = re.compile(
    r"[\s|]*+(?:[^\w{}\[\]()]*+$|\[\.\.\.\]$|\.\.\. \d+ (?:more|common)|⎯+\[\d|@@ [-+@]"
    r"|(?:\[\w+\]|npm (?:ERR!|error))\W*$|stack backtrace:|goroutine \d+ .*\]:$|index [\da-f]+\.\."
    r"|##\[(?:endgroup|debug)|section_(?:start|end):\d|\[Pipeline\] |● Console$"
    r"|\[toolgist: \d+ bytes "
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
    r"|  mvn <|Please refer to|See )|npm (?:notice|(?:ERR!|error) A complete log)|info Visit http"
    r"|> Run with --|> Get more help at|\* (?:Try:|Get more help)|\[notice\]|\(Use `node --trace"
    r"|Use \"--rerun-failed|Output from these tests|Please refer to "
    r"|https://www\.shellcheck\.net/wiki/)"
)
_SIGN_OFF = re.compile(
    r"\s*+(?:compilation terminated|Node\.js v\d|Ran all test suites|Snapshots: +0|Time: +\d"
    r"|(?:Start at|Duration)  |[#ℹ] (?:duration_ms|(?:todo|skipped|cancelled) 0)"
    r"|\d+  \S+\.[cm]?tsx?:\d+$|Errors  Files$"
    r"|g?make(?:\[\d+\])?: (?:Entering|Leaving)|Process completed with exit code"
    r"|(?:\[INFO\] )?(?:Total time|Finished at):)"
)


def is_progress(text: str) -> bool:
    has_passed = _PASSED.match(text) or _PASSED_AT_END.search(text[-40:]) or "... OK: " in text
    return bool(has_passed or _WORKING.match(text))


def is_noise(text: str) -> bool:
    return bool(_DECORATION.match(text) or _ADVICE.match(text) or _SIGN_OFF.match(text))
