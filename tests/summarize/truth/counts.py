"""Recounts what a summary says in its own words. Each check says whether a claim is true."""

import csv
import json
import re
from collections import Counter

from tests.summarize.truth.output import wording

CLAIMS = []
"""Patterns, each with the check of a row or a headline that it is found in."""
_NOUNS = {
    "passed": r"pass|\bok\b|✓|✔|success",
    "failed": r"fail|not ok|✗|✖|×|error",
    "skipped": r"skip|ignored|pending|disabled|todo",
    "error": r"err|fail|fatal|undefined ref|\b[A-Z]+\d+\b|:\d+:\d+: ",
    "warning": r"warn|note|style|info",
}


def claim(pattern):
    return lambda check: CLAIMS.append((re.compile(pattern), check)) or check


@claim(r"^(?:Log of |A table in |Page snapshot of )?(\d+) lines?(?:$|[,:;])")
def lines(at, count):
    return at.agrees(count, len(at.output.lines))


@claim(r"^\[(\d+) lines have `(.+?)`(?:\]$|; similar: )")
def lines_with_a_phrase(at, count, phrase):
    return at.agrees(count, sum(phrase in line for line in at.output.lines))


@claim(r"\[×(\d+)(?:, last [^\]]+)?\]$")
def copies(at, count):
    """So many lines differ from the quoted one only in numbers, ids and times."""
    uses = Counter(at.output.wordings)
    return any(uses[at.output.wordings[number - 1]] >= int(count) for number in at.counted)


@claim(r"^\[(?:at least )?(\d+) times(?:\]|; also (.*))")
def repeats(at, count, others):
    """So many lines have the wording of one above, but for a prefix, a place or a test's name."""
    lines = [line.replace('\\"', '"') for line in at.output.wordings]
    names_tests = others and not re.match(r"\S+:\d", others)
    for row in at.passage:
        row = re.sub(r"\[…\+\d+\].*|…$", "", row)
        for text in [row, *(re.split(r"\S*[_/]\S*", row) if names_tests else ())]:
            said = re.sub(r"^\W*0[\W0]*", "", wording(text))
            if len(said) > 5 and sum(said in line for line in lines) >= int(count):
                return True
    return False


@claim(r"^\[(\d+) changes are (?:only (.+)|the same as this)\]$")
def repeated_changes(at, count, swaps):
    lines = [line for line in at.output.lines if line.startswith(("+", "-"))]
    if not swaps:
        return any(lines.count(row) >= int(count) for row in at.passage)
    return all(
        sum(line[0] == sign and token in line for line in lines) >= int(count)
        for swap in re.findall(r"(\S+) → (\S+?)(?:, |$)", swaps)
        for sign, token in zip("-+", swap, strict=True)
    )


@claim(r"^\[(?:at least )?(\d+) at this place(?:\]|; also )")
def at_one_place(at, count):
    """A place that is quoted above is in the output that often."""
    places = re.findall(r"[\w.-]+\.\w+(?::|\", line )\d+", "\n".join(at.passage))
    return any(at.output.text.count(place) >= int(count) for place in places)


@claim(r"^\[(?:at least )?(\d+) (?:more tests|at this place or with this message)[;\]]")
def further_failures(at, count):
    return int(count) <= len(re.findall(f"(?i){_NOUNS['failed']}", at.output.text))


@claim(r"^\[(?:.*; also|and|(?:.*; )?similar:) (.+)\]$")
def names_and_places(at, listed):
    places = [re.fullmatch(r"(\S+\.\w+):(\d+)", item) for item in listed.split(", ")]
    are_there = all(at.output.has_place(*place.groups()) for place in places if place)
    return are_there and at.output.has_words(listed)


@claim(r"^(?:By rule|Warnings|Most in)[\w ]*: (.+ \(\d+\).*)")
def counts_by_name(at, listed):
    """A name is on that many lines, or is the heading of that many."""
    for name, count in re.findall(r"(\S+) \((\d+)\)", listed):
        name = name.rpartition("]")[2]  # The row may be cut within it.
        if name not in at.output.text:
            return False
        own = [line for line in at.output.unstamped if name in line]
        if len(own) < int(count) and not any(line.rstrip(": ").endswith(name) for line in own):
            return False
    return True


@claim(r"^(?:[\w-]+: |Failed step: .*; )?(?:at least )?\d+ (?:errors?|warnings?|passed|failed)\b.*")
def verdicts(at):
    """No figure is more than those that the tool printed add up to, or the lines that say so."""
    for count, noun in re.findall(rf"(?<!of )\b(\d+) ({'|'.join(_NOUNS)})s?\b", at.row):
        own = [
            line
            for line in at.output.unstamped
            if re.search(f"(?i){_NOUNS[noun]}|tests|examples", line)
        ]
        printed = [int(figure) for line in own for figure in re.findall(r"\b\d{1,6}\b", line)]
        if int(count) > max(len(own), sum(printed)):
            return False
    return True


@claim(r"^Found (\d+) match(?:es)?(?: in (\d+) files?)?")
def matches(at, count, files):
    found = [(path, n) for path, n, is_match in at.output.matches.values() if is_match]
    if not found:  # Without line numbers, every line is a match.
        own = [line for line in at.output.lines if not re.match("grep: |rg: |--$", line)]
        found = [(line.partition(":")[0], n) for n, line in enumerate(own)]
    is_right = at.agrees(count, len(found)) or at.agrees(count, len(set(found)))
    return is_right and (not files or at.agrees(files, len({path for path, _ in found})))


@claim(r"(\d+) files? changed.*, \+(\d+) -(\d+)")
def changes(at, files, added, removed):
    patches = at.output.patches
    signs = [sum(len(file.changed[sign]) for file in patches) for sign in "+-"]
    return all(map(at.agrees, (files, added, removed), (len(patches), *signs)))


@claim(r"^(\d+) commits?\b")
def commits(at, count):
    starts = re.findall(r"(?m)^[*|\\/ ]*(?:commit )?[0-9a-f]{7,40}\b(?!\.\.)", at.output.text)
    return at.agrees(count, len(starts))


@claim(r"^Listed (\d+) items")
def listed_items(at, count):
    return int(count) <= len(at.output.text.split())


@claim(r"^(\S*/)(?: \((\d+) files?\))?: (.+)")
def folder(at, path, total, listed):
    """Each name is in the folder, each count is right, and every file is named or counted."""
    if at.summarizer != "listing" or at.output.paths is None:
        return None
    path = path.removeprefix("./")
    inside = [each.removeprefix(path) for each in at.output.paths if each.startswith(path)]
    folders = re.findall(r"(\S+/) \((\d+) files?\)", listed)
    more = re.findall(r"\+(\d+) more (\.\w+|(?:other )?files?|folders?)", listed)
    names = re.sub(r"\S+/ \(\d+ files?\)|\+\d+ more.*", "", listed).split()
    unnamed = {each for each in inside if "/" not in each} - set(names)
    kinds = [(int(count), unit) for count, unit in more if unit[0] == "."]
    return (
        int(total or len(inside)) == len(inside)
        and set(names) <= set(inside)
        and all(sum(each.startswith(name) for each in inside) == int(n) for name, n in folders)
        and all(sum(each.endswith(unit) for each in unnamed) == count for count, unit in kinds)
        and sum(int(count) for count, unit in more if "folder" not in unit) == len(unnamed)
    )


@claim(r"^A table of (\d+) rows?")
def rows(at, count):
    """They are all the lines from the first row to the last, less rules and the header again."""
    filled = [line for line in at.output.lines if re.search(r"\w", line)]
    if at.summarizer == "chain":
        return int(count) <= len(filled)
    if all(re.match(r"\s*\d", line) for line in filled):
        return int(count) == len(filled)
    for start, header in enumerate(filled[:60]):
        below = [line for line in filled[start:] if line != header]
        while below and not re.search(r"[,;|\t]|  ", below[-1].strip()):
            below.pop()
        if len(below) == int(count) and not re.search(r"(?<![\w%])\d", header):
            at.table = header, below
            return True
    return False


@claim(r"^ *([^:]+): ((?:.+? ×\d+(?:, |$| \(in \d+\)$))+)$")
def tally(at, name, listed):
    said = re.findall(r"(.+?) ×(\d+)(?:, |$| \(in)", listed)
    if "[…+" in at.row:
        return None
    if at.collection is not None:
        found = [value for record in at.collection for value in _at(record, name)]
        values = [_json(value) for value in found if not value or type(value) not in (dict, list)]
    elif at.table:
        values = [cell or "empty" for cell in _column(*at.table, name)]
    else:
        return at.summarizer == "chain"
    counts = Counter(values)
    return sum(int(count) for _, count in said) == len(values) and all(
        any(_is_short_for(value, text) and n == int(count) for text, n in counts.items())
        for value, count in said
    )


@claim(r"^(?:JSON (?:array of|object with) (\d+) \w+|(\d+) JSON documents)")
def json_size(at, items, documents):
    return at.summarizer == "chain" or int(items or documents) == len(at.output.document)


@claim(r"^(\S*?)[\[{](\d+)[\]}](?: keyed | of: |$)")
def json_collection(at, path, count):
    if at.summarizer != "json":
        return None
    found = [each for each in _at(at.output.document, path) if isinstance(each, dict | list)]
    if not found:
        return False
    at.keyed = found[0]
    at.collection = list(found[0].values()) if isinstance(found[0], dict) else found[0]
    return len(found[0]) == int(count)


@claim(r"^  (?:odd )?\[(\d+|\"[^…]*?\")\]: (.*)")
def json_record(at, key, fields):
    if at.collection is None:
        return None
    record = at.keyed[json.loads(key)]
    said = re.findall(r'(?:^|, )([^\s=…"]+)=("(?:[^"\\]|\\.)*"|[^,]+)', fields)
    return all(
        any(_is_short_for(text, _json(value)) for value in _at(record, path)) for path, text in said
    )


@claim(r"^([^\s…]+): (\".*\"|[\d.e+-]+|true|false|null)$")
def json_value(at, path, value):
    if at.summarizer != "json":
        return None
    return any(_is_short_for(value, _json(each)) for each in _at(at.output.document, path))


@claim(r"roles with a ref: (.*)")
def roles(at, listed):
    return all(
        len(re.findall(rf"(?m)^ *- '?{role}\b.*\[ref=", at.output.text)) == int(count)
        for role, count in re.findall(r"(\w+) ×(\d+)", listed)
    )


def _column(header, rows, title):
    """The cells below `title`: by its delimiter, or else those that it stands over."""
    for mark in "\t,|│;":
        titles, *cells = (next(csv.reader([line], delimiter=mark)) for line in (header, *rows))
        if title in (titles := [each.strip() for each in titles]) and len(titles) > 1:
            return [row[titles.index(title)].strip() for row in cells]
    start, stop = re.search(rf"(?<!\S){re.escape(title)}(?!\S)", header).span()
    words = (re.finditer(r"\S+", row) for row in rows)
    return [
        row[under[0].start() : under[-1].end()] if under else ""
        for row, each in zip(rows, words, strict=True)
        for under in [[word for word in each if word.start() < stop and word.end() > start]]
    ]


def _at(value, path):
    """The values at a path such as `items[].price`. A key may hold dots."""
    if not path or (path == "values" and not isinstance(value, dict)):
        yield value
    elif isinstance(value, list) and (index := re.match(r"\[(\d*)\]\.?", path)):
        for inner in [value[int(index[1])]] if index[1] else value:
            yield from _at(inner, path[index.end() :])
    elif isinstance(value, dict):
        for key in value:
            if path.startswith(key) and path[len(key) :][:1] in ("", ".", "["):
                yield from _at(value[key], path[len(key) :].removeprefix("."))


def _json(value):
    return f"{value:.8g}" if type(value) is float else json.dumps(value, ensure_ascii=False)


def _is_short_for(said, whole):
    if "…" in said or "[toolgist: " in said:
        return all(part.strip('"') in whole for part in said.split("…"))
    return said == whole
