"""Lines that count a run's tests or problems."""

import re

__all__ = ["counts_failures", "is_total"]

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


def is_total(text: str) -> bool:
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
