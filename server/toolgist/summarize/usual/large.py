"""Finds the odd lines of an output that is too large to load."""

from collections.abc import Callable

from toolgist.store.output import Output
from toolgist.store.scan import chunk_starts, find_rare, find_unlike, sample_lines
from toolgist.summarize.usual.lines import Usual
from toolgist.summarize.usual.templates import learn_forms

__all__ = ["find_odd"]

_LEAST_LEARNT = 0.9
"""If the forms cover less of the sample, too many lines would be unlike them."""


def find_odd(output: Output, limit: int, most_bytes: int, check: Callable[[], None]) -> list[int]:
    """The offsets of some that match no form of a sample's. Where forms fail, of rare shapes."""
    sample = [line.decode(errors="replace") for line in sample_lines(output)]
    forms = learn_forms(sample, range(len(sample)), check)
    unlike: dict[int, bytes] = {}
    rest = chunk_starts(output, most_bytes)
    if sum(len(form.lines) for form in forms) > len(sample) * _LEAST_LEARNT:
        unlike, rest = find_unlike(output, "|".join(form.for_re2 for form in forms), rest, check)
    offsets = list(unlike)
    if len(offsets) > limit:
        lines = [*sample, *(line.decode(errors="replace") for line in unlike.values())]
        odd = (index - len(sample) for index in Usual(lines, check).odd)
        offsets = [offsets[index] for index in odd if index >= 0][:limit]
    return offsets + find_rare(output, limit, rest, check)
