"""Summarizes `find_references`."""

import heapq

from toolgist.code.reports import References
from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.summarize.renderings import lazily, listed
from toolgist.summarize.tools.use_rows import UseRows, standing
from toolgist.text.lines import count_of

__all__ = ["summarize"]

_PLACES_IN_HEADLINE = 2
_FILES_IN_HEADLINE = 3


def summarize(subject: Subject) -> Summary | None:
    references = subject.facts
    if not isinstance(references, References):
        return None
    name, files = references.name, references.files
    total = sum(file.total for file in files)
    data = {"references": total, "files": len(files)}
    if not files:
        return Summary(subject.output.lines[0], data=data)

    found = f"Found {count_of(total, 'reference')} to {name} in {count_of(len(files), 'file')}"
    if by_word := sum(file.total for file in files if file.by_word):
        found += f" ({by_word} by word search)"
    definitions = [(file.path, use) for file in files for use in file.uses if use.defines]
    definitions.sort(key=lambda definition: -standing(definition[1]))
    defined = [f"{path}:{use.line}" for path, use in definitions[: _PLACES_IN_HEADLINE + 1]]
    busiest = heapq.nlargest(_FILES_IN_HEADLINE, files, key=lambda file: file.total)
    key_files = [f"{file.path} ({file.total})" for file in busiest]
    sentences = (
        found,
        listed("Key files", key_files, _FILES_IN_HEADLINE),
        listed("Defined at", defined, _PLACES_IN_HEADLINE),
    )
    headline = ". ".join(filter(None, sentences))
    render = lazily(lambda: UseRows(files, subject.intent).rows)
    return Summary(headline, render=render, data=data, marks_gaps=True)
