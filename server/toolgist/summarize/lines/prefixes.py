"""What CI services and wrappers put before each line of the tool that they run."""

import contextlib
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from toolgist.summarize.lines.records import read_record
from toolgist.text.patterns import compile_pattern, matching_lines
from toolgist.text.stamps import unstamped

__all__ = ["may_be_a_job", "peel", "step_marks"]

_LABEL = re.compile(
    r"#\d+ \d+\.\d+(?: |$)"  # BuildKit
    r"| *\[(?!(?i:error|warn|info|fail|fatal|debug|gw\d))[a-z][\w:@/.-]{1,30}\](?: |$)"  # Ant
    r"|[a-z][\w.-]{0,40}[-_]\d+ +\|(?: |$)"  # Compose
    r"|[@a-z][\w@/.-]{0,60}:(?:build|test|lint|check|type|e2e)[\w:-]{0,30}:(?: |$)"  # Turborepo
    r"|[\w@/.-]{1,60} (?:build|test|lint|typecheck)[\w:-]{0,30}:(?: |$)"  # pnpm
    r"|==\d+==(?: |$)"  # Valgrind
)
# A name or a time that any other wrapper may print. A level is a tool's own word.
_OTHER_LABEL = re.compile(
    r" *+(?!\W*+(?i:err|warn|info|fail|fatal|debug|note|help|hint))"
    r"(?:[\d/-]{8,10}[ T][\d:.,]{8,}Z?$"
    r"|(?:\[[\w:@/. -]+\]|[@A-Za-z](?!\S*:\d)[\w@/.:-]{1,60}(?:(?: [\w:-]+)?:| +\|))"
    r"(?=$|    | [\w./-]+\.\w+[:(]\d))"
)
_DIGITS = re.compile(r"\d+")
_LABEL_ENDS = tuple("]:|Z0123456789")
_LABEL_CHARS, _MAX_OTHER_LABELS, _PROBED_LINES = 64, 50, 500
_SAMPLED_LINES = 5000
_STAMP_SIGNS = ("Z ", "Z\n", "Z] ", "^[", "␛", "\ufffd")
_LABEL_SIGNS = ("#", "[", "|", "==", "build", "test", "lint", "check", "type", "e2e")
# Margins that are only that in an output which holds the sign of the tool that draws them.
_MARGINS = {
    "Constructing a list of tests": re.compile(r"\d+:(?: |$)"),
    "failed to solve: ": re.compile(r"\d+\.\d{1,3}(?: |$)"),  # BuildKit repeats the step's end.
    "\n# executed command: ": re.compile(r"# \|(?: |$)"),
    # A progress bar leaves its line unfinished, so the next message starts on it.
    "%|": re.compile(r".{0,120}\d%\|[^|]*\|[^\[]{0,40}\[[^\]]*\] ?(?=[A-Z\[/])"),
    "╷\n│": re.compile(r"│ ?"),
    "+ Exception Group Traceback": re.compile(r" +(?:\|(?: |$)|\+ (?=Exception Group))"),
}
_ANNOTATIONS = ("##[error]", "##[warning]")
_MIN_LABELLED_LINES = 4
_JOB_SIGNS = (b"##[", b"gitlab-runner", b"ERROR: Job failed", b"[Pipeline]")
_STEP_MARK = (
    r"##\[(?:group\]Run |section\]Starting|error\]Process comp)|Post job cleanup|after_script"
    r"|\[Pipeline\] (?:\{ \(|parallel)|skipped due to earlier|(?:^|[OE] |;1m)\$ \S"
)


def may_be_a_job(start: bytes) -> bool:
    """Whether an output that starts so is worth searching for `step_marks`."""
    return any(sign in start for sign in _JOB_SIGNS)


def step_marks(data: bytes) -> Iterator[int]:
    """The offsets of the lines with which a CI service starts or ends a step."""
    pattern = compile_pattern(_STEP_MARK, latin1=True)
    return (start for start, _, _ in matching_lines(pattern, data))


def peel(lines: Sequence[str]) -> tuple[list[str], dict[int, str]]:
    """Each line as its tool wrote it, and by index the labels that said which tool that was."""
    # Most outputs have no prefixes, which a search of a sample shows at little cost.
    sample = "\n".join([*lines[:: len(lines) // _SAMPLED_LINES + 1], *lines[-_SAMPLED_LINES:], ""])
    may_be_stamped = any(sign in sample for sign in _STAMP_SIGNS)
    texts = list(map(str.rstrip, map(unstamped, lines) if may_be_stamped else lines))
    whole, labels = "\n".join(texts), {}
    if any(sign in sample for sign in _LABEL_SIGNS):
        labels = {i: match[0] for i, text in enumerate(texts) if (match := _LABEL.match(text))}
    # A line that is nothing but a word in brackets is no proof of a wrapper.
    uses = Counter(label[:2] for index, label in labels.items() if label != texts[index])
    labels = {i: label for i, label in labels.items() if uses[label[:2]] >= _MIN_LABELLED_LINES}
    if known := "|".join(_other_labels(texts)):
        other = re.compile(f"(?:{known})(?: |$)")
        labels = {i: match[0] for i, t in enumerate(texts) if (match := other.match(t))} | labels
    for sign, margin in _MARGINS.items():
        if sign in whole:
            labels |= {i: match[0] for i, text in enumerate(texts) if (match := margin.match(text))}
    for index, text in enumerate(texts if "#" in whole else ()):
        if text.startswith(_ANNOTATIONS):
            labels[index] = text[: text.index("]") + 1]
    for index, label in labels.items():
        texts[index] = texts[index][len(label) :]
    if '{"' in whole:
        texts = list(_unwrapped(texts))
    return texts, labels


def _other_labels(texts: Sequence[str]) -> list[str]:
    """As patterns. A label stands on lines in a row, even empty or indented ones, or places."""
    indexes = range(len(texts))
    bare = [i for i in indexes[-_SAMPLED_LINES:] if texts[i].endswith(_LABEL_ENDS)]
    sample = indexes[:: len(texts) // _PROBED_LINES + 1]
    found: dict[str, None] = {}
    for index in (*(i for i in bare if len(texts[i]) < _LABEL_CHARS), *sample):
        if match := _OTHER_LABEL.match(texts[index]):
            label = _DIGITS.sub("0", match[0])
            near = (_DIGITS.sub("0", each) for each in texts[max(0, index - 3) : index + 4])
            if sum(each.startswith(f"{label} ") for each in near) >= _MIN_LABELLED_LINES:
                found[re.escape(label).replace("0", r"\d+")] = None
    return [*found][:_MAX_OTHER_LABELS]


def _unwrapped(texts: Sequence[str]) -> Iterator[str]:
    """JSON log records as lines of text; for `go test -json`, what they quote."""
    for text in texts:
        is_json = text.startswith('{"')
        if is_json and '"Action":' in text and '"Package":' in text:
            with contextlib.suppress(ValueError, RecursionError):
                text = str(json.loads(text).get("Output", "")).rstrip().replace("\n", " ")
        elif is_json and (record := read_record(0, text)):
            said = record.text.removeprefix(record.time).lstrip().partition(" ")[2]
            more = [line.strip() for _, line in record.more or ()]
            text = " ".join([f"level={record.level}", said, *more])
        yield text
