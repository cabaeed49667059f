"""An output, read independently of the summarizers."""

import json
import re
from collections import defaultdict
from functools import cached_property
from types import SimpleNamespace

_STAMP = re.compile(
    r"(?:[^\t]+\t[^\t]+\t)?\ufeff?\[?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3,7}Z\]?(?: \d\d[OE]\+?)?(?: |$)"
)
_NOT_TEXT = re.compile(r"(?:\^\[|␛|\ufffd)\[[\d;?]*[A-Za-z]|##\[group\]|\s+")
_RULE = re.compile(r"([-=_.*!~^─━⎯┈#])\1{3,}")
_CUT = re.compile(r"\[…\+\d+\]|…$|\[toolgist: masked\]")
_FIGURE = re.compile(
    r"(?<![\w.@-])[A-Za-z_.@-]*+\d[\w.@-]*(?:[:,]\d[\w.-]*)*|\b[a-f]{7,}\b", re.ASCII
)
_PLACE = re.compile(
    r"(?<![\w./\\@~-])[\w./\\@~-]+\.\w+(?=\"?(?:[:(]\[?|, line |: line | +line )\d|:\(\.)"
)


def bare(text):
    """Without the padding and the ruling that a quote may lose."""
    return _RULE.sub(r"\1\1\1", _NOT_TEXT.sub("", text))


def wording(text):
    """The same for lines that differ only in numbers, ids, times and places."""
    return bare(_FIGURE.sub("0", _PLACE.sub("0", text)))


def says(row, line):
    """Whether `row` is all of `line` but for a prefix, or marks what it leaves out."""
    pieces = list(map(bare, _CUT.split(row)))
    if len(pieces) == 1:
        return line.endswith(pieces[0])
    at = 0
    for piece in pieces[:-1]:
        # A cut may fall within a run of ruling, or within a stamp.
        piece = piece.strip("-=_.*!~^─━⎯┈#")
        if (at := line.find(piece, at)) < 0:
            return False
        at += len(piece)
    return line.endswith(pieces[-1].lstrip("-=_.*!~^─━⎯┈#"))


def indent(line):
    return len(line) - len(line.lstrip())


class Output:
    def __init__(self, text):
        self.text = text
        self.lines = text.removesuffix("\n").split("\n")
        self.count = len(self.lines) + 1 if text.endswith("\n") else len(self.lines)
        """The most lines that it may have, since a last one may have held only escapes."""
        self.bare = list(map(bare, self.lines))
        self.unstamped = [
            line[stamp.end() :] if (stamp := _STAMP.match(line)) else line for line in self.lines
        ]

    def find(self, row):
        """The numbers of the lines that `row` may quote."""
        key = max(map(bare, _CUT.split(row)), key=len).strip("-=_.*!~^─━⎯┈#")
        return {n for n, line in enumerate(self.bare, 1) if key in line and says(row, line)}

    def are_blank(self, first, last):
        return not any(bare(line) for line in self.unstamped[first - 1 : max(0, last)])

    def has_words(self, text):
        """Whether each name in `text` is in the output. One that is cut short ends in `…`."""
        names = re.findall(r"[^\W_]+", re.sub(r"\\[ntu]|\[…\+\d+\]", " ", text))
        return all(name in self.text or json.dumps(name)[1:-1] in self.text for name in names)

    def has_place(self, path, number):
        """On one line, or with the path as the nearest heading above."""
        name, figure = path.rpartition("/")[2], re.compile(rf"(?<!\d){number}(?!\d)")
        heading = ""
        for line in self.unstamped:
            if figure.search(line) and name in f"{heading} {line}":
                return True
            if re.fullmatch(
                r"(?! *\|)\W*(?:\S+ +){0,3}\[?[\w./@\\~-]+\.\w+\W*(?:[A-Z]+)?", line[:300]
            ):
                heading = line
        return False

    def label_of(self, number):
        """The number of the nearest line above that is indented less, in the same paragraph."""
        own = indent(self.unstamped[number - 1])
        for above in range(number - 1, 0, -1) if own else ():
            if not self.unstamped[above - 1].strip():
                break
            if indent(self.unstamped[above - 1]) < own:
                return above
        return None

    @cached_property
    def paths(self):
        """Each file of a list with one path to a line; `None` for a listing of another form."""
        paths = {line.removeprefix("./") for line in self.lines} - {".", ""}
        if any(re.search(r"\s|[:/]$", path) for path in paths):
            return None
        return paths - {path[: cut.start()] for path in paths for cut in re.finditer("/", path)}

    @cached_property
    def wordings(self):
        return list(map(wording, self.unstamped))

    @cached_property
    def patches(self):
        """Each file of a diff, with the number in the new file of each of its output lines."""
        files, old, new, at = [], 0, 0, 0
        for number, line in enumerate(self.lines, 1):
            if old > 0 or new > 0:
                file = files[-1]
                file.places[number] = at
                file.changed[line[:1]].append(number)
                old -= line[:1] in "- "
                new -= line[:1] in "+ "
                at += line[:1] in "+ "
            elif line.startswith("diff ") or (
                line.startswith("--- ") and (not files or files[-1].places)
            ):
                files.append(SimpleNamespace(title=line, places={}, changed=defaultdict(list)))
            elif files and (hunk := re.match(r"@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", line)):
                old, at, new = (int(figure or 1) for figure in hunk.groups())
                files[-1].places[number] = at
        return files

    @cached_property
    def matches(self):
        """Each line of a search: its path, its number in the file, and whether it is a match."""
        paths = {found[1] for line in self.lines if (found := re.match(r"(.+?):\d+:", line))}
        read, heading = {}, ""
        for number, line in enumerate(self.lines, 1):
            cuts = re.finditer(r"([:-])(?=(\d+)\1)", line)
            if cut := next((each for each in cuts if line[: each.start()] in paths), None):
                read[number] = (line[: cut.start()], int(cut[2]), cut[1] == ":")
            if plain := re.match(r"(?!\d{4}-\d\d-)(\d+)([:-])", line):
                read[number] = (heading, int(plain[1]), plain[2] == ":")
            elif line != "--":
                heading = line
        return read

    @cached_property
    def document(self):
        """The JSON in it; a list, if there are several documents."""
        start = re.search(r"(?m)^\s*[\[{]\s*[\"{\[\d\]}tfn-]", self.text)
        rest, documents = self.text[start.start() :].lstrip() if start else "", []
        while rest.startswith(("{", "[")):
            try:
                document, end = json.JSONDecoder().raw_decode(rest)
            except ValueError:
                break
            documents.append(document)
            rest = rest[end:].lstrip()
        return documents[0] if len(documents) == 1 else documents
