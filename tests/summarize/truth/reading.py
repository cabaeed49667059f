"""Reads a summary as a model does, row by row, and follows it through the output."""

import re

from tests.summarize.truth.counts import CLAIMS
from tests.summarize.truth.output import Output, bare, indent

_VERDICT = re.compile(r"exit code -?\d+$|\[toolgist: (?!masked)")
_GAP = re.compile(r"\[…(?:(\d+)(?:-(\d+))?(?:: (.*))?)?\]")
_FILE = re.compile(r" *(\S+)(?: -> \S+)?(?: [a-z ]+)? \+(\d+) -(\d+)\b.*?( \[…\])?")
_MATCHED_FILE = re.compile(r" ?(\S+?)(?: \((\d+)\))?(?:: (?:also )?([\d ]*)(\[…\]|…)?)?(?: \[…\])?")
_REMARK = re.compile(r"\[among them: |In another step: |\+\d+ more\b|Other lines\b")
_OWN_WORDS = re.compile(
    r"\+\d+ more|\(\d+(?: in \d+)?(?: files?| commits?)?\)"
    r"|\d+ (?:files?|conflicted|(?:not )?staged|untracked)"
    r"|\(in \d+\)|\b(?:files|folders?|in|deleted|renamed|added|new|staged|not|modified|conflicted"
    r"|both|by|them|us|untracked|Most often changed|Largest|Links|Under|All matches by folder|odd"
    r"|like|of|keyed|to|no|values|also|are|but|generated|gets room last|binary|each|key|items?"
    r"|fields?|others?|names?|have|lines?)\b"
)
_DIGESTS = ("chain", "listing", "search", "json", "git-", "snapshot")
"""These regroup names and values, so their own rows are held to the output's words."""
_SHORT_GAP_LINES = 8


def findings(output, summary, summarizer):
    """What `summary` says of `output` that is false, and the cuts that it does not mark."""
    if output.strip() in summary:
        return []
    reading = _Reading(Output(output), summarizer)
    rows = [row for row in summary.split("\n") if not _VERDICT.match(row)]
    for nth, row in enumerate(rows):
        reading.read(row, is_headline=nth == 0)
    reading.finish()
    return reading.findings


class _Reading:
    def __init__(self, output, summarizer):
        self.output, self.summarizer, self.findings = output, summarizer, []
        self.row, self.passage, self.counted = "", [], set()
        self.table = self.collection = self.keyed = None
        self._after = {0}
        """The lines that the last quote may be. `None` after a row that stands for no one line."""
        self._is_marked = self._has_quoted = False
        self._since_a_gap = set()
        """The lines that were quoted since the last mark with numbers."""
        self._subject = ""
        self._patch = self._next_place = self._path = None
        self._folder, self._unshown = "", set()

    def agrees(self, said, count):
        """A part of a chain counts only its own lines."""
        is_a_part = self.summarizer == "chain" or "at least" in self.row
        return int(said) <= count if is_a_part else int(said) == count

    def read(self, row, *, is_headline):
        self.row = row
        if self._patch and row == " ":
            self._quote({n for n in self._patch.places if self.output.lines[n - 1] == " "})
        if not row.strip():
            return
        if gap := _GAP.fullmatch(row):
            self._gap(*gap.groups())
        elif not (self._diff_row(row) or self._search_row(row)):
            self._other_row(row, is_headline)

    def finish(self):
        self._end_patch()
        self._end_matches()
        end = len(self.output.lines)
        is_open = self._has_quoted and not self._is_marked and self._after is not None
        if (
            is_open and self._path
        ):  # A search lists files by folder, so only this one must be whole.
            end = max(n for n, each in self.output.matches.items() if each[0] == self._path)
        if is_open and not any(self.output.are_blank(last + 1, end) for last in self._after):
            self._report("the end is cut with no mark")

    def _report(self, fault):
        self.findings.append(f"{fault}: {self.row[:200]}")

    def _other_row(self, row, is_headline):
        quote = re.sub(r" \[×\d+(?:, last [^\]]+)?\]$", "", row)
        lines = self.output.find(quote)
        is_told = False
        if not lines or quote != row:
            if quote != row:
                self.passage, self.counted = [quote], lines or self._retold(quote)
            for pattern, check in CLAIMS:
                if (said := pattern.search(row)) and (
                    truth := check(self, *said.groups())
                ) is not None:
                    is_told = True
                    if not truth:
                        self._report(f"the output does not bear out the {check.__name__}")
        if is_headline:
            # It may be the first quote, where the summary has no headline.
            self._after |= lines & {1}
            # A commit's subject is in the headline, and is not quoted again.
            self._subject = said[1] if (said := re.match(r'commit \w+ "(.+?)…?":', row)) else ""
            self._after = None if self._subject else self._after
            if not is_told:
                self._headline(row)
        elif is_told and quote == row:
            return
        elif lines := (lines or self._placed(quote)) | self._retold(quote):
            self._quote(lines)
        elif not _REMARK.match(row):
            is_digest = self.summarizer.startswith(_DIGESTS)
            if not (is_digest and self.output.has_words(_OWN_WORDS.sub("", row))):
                self._report("not in the output")
            self._after = self._after if self.summarizer == "json" else None
        elif row.startswith("+"):
            self._after = None

    def _headline(self, row):
        """A place and its message come from one report."""
        row = row.partition("; since the last run")[0]
        if said := re.match(r"(?:\d+ lines, among them: )?([\w.-]+\.\w+):(\d+): (.{8,40})", row):
            path, number, message = said.groups()
            own = [
                n
                for n, line in enumerate(self.output.bare)
                if bare(message.partition(": ")[0].rstrip("…")) in line
            ]
            near = ("\n".join(self.output.lines[max(0, n - 150) : n + 150]) for n in own[:50])
            if not any(Output(text).has_place(path, number) for text in near):
                self._report("the place is not that of the message")

    def _placed(self, row):
        """A diagnostic, with the path of the heading that it stands under."""
        if self.summarizer != "json" and (said := re.match(r"(\S+?\.\w+):(?:(\d+)\b)?(.*)", row)):
            path, number, rest = said.groups()
            lines = self.output.find(f"{number or ''}{rest}") or self.output.find(rest)
            is_under = not number or self.output.has_place(path, number)
            return lines if is_under and self.output.has_words(path) else set()
        return set()

    def _retold(self, row):
        """A JSON record as text, or a failed test under its whole name."""
        row = re.sub(
            r"\S*…\S*|^\S+Z |\b(?:FATAL|ERROR|WARNING|INFO|DEBUG|FAILED|at \w+ of)\b", "", row
        )
        words = re.findall(r"[^\W_]+", row)
        if self.summarizer.startswith(_DIGESTS[1:]) or len(words) < 2:
            return set()
        is_title = self.row.startswith(("FAILED ", "ERROR ")) and self.output.has_words(row)
        return {
            number
            for number, line in enumerate(self.output.lines, 1)
            if ('{"' in line and all(word in line for word in words))
            or (is_title and any(word in line for word in words[-3:]))
        }

    def _follows(self, lines):
        """Those of `lines` that can come next."""
        if self._after is None:
            return lines
        reach = _SHORT_GAP_LINES + 1 if self._is_marked else 1
        is_free = self._is_marked and (self._patch or self._path is not None)
        ends = set()
        for last in self._after:
            end = last + reach
            while end <= len(self.output.lines) and self._is_told(end):
                end += 1
            # Several rows may come from the one line of a JSON record.
            is_record = last and '{"' in self.output.lines[last - 1]
            ends.update(range(last if is_record else last + 1, end + 1))
        latest = max(self._after)
        return {n for n in lines if n in ends or is_free or (self._is_marked and n <= latest)}

    def _is_told(self, number):
        is_subject = self._subject and self._subject in self.output.lines[number - 1]
        return is_subject or self.output.are_blank(number, number)

    def _quote(self, lines):
        if self._patch and self.summarizer == "chain" and lines.isdisjoint(self._patch.places):
            self._end_patch()
        if self._next_place is not None and self._patch:
            lines = {
                n for n in lines if self._patch.places.get(n) == self._next_place
            } or self._wrong(lines)
        if not (possible := self._follows(lines)):
            self._report("lines before it are cut with no mark, or with a wrong one")
        if self._is_marked and possible and all(map(self._has_another_label, possible)):
            self._report("it stands under a label that is not its own")
        self._after, self._next_place = possible or lines, None
        self._since_a_gap |= self._after
        self._is_marked, self._has_quoted = False, True
        self.passage, self.counted = [*self.passage[-30:], self.row], self._after

    def _has_another_label(self, number):
        """Its label is behind a short mark, and that of another turn stands above the mark."""
        lines, wordings = self.output.unstamped, self.output.wordings
        if self._patch or not (label := self.output.label_of(number)):
            return False
        above = (n for n in self._since_a_gap if n < number)
        shown = max(
            (n for n in above if indent(lines[n - 1]) < indent(lines[number - 1])), default=0
        )
        is_alike = shown and wordings[shown - 1] == wordings[label - 1]
        return is_alike and lines[shown - 1] != lines[label - 1]

    def _wrong(self, lines):
        self._report("it is not at that line of that file")
        return lines

    def _gap(self, first, last, about):
        if first is None:
            self._is_marked = True
            return
        first, last = int(first), int(last or first)
        self._is_marked = self._is_marked or bool(self._patch and self._after is None)
        if not self._follows({first}) and not any(
            self.output.are_blank(n + 1, first - 1) and n < first for n in self._after
        ):
            self._report("the mark does not start after the line above it")
        if sides := re.findall(r"(\d+) (added|removed)\b", about or ""):
            signs = [line[:1] for line in self.output.lines[first - 1 : last]]
            if any(int(n) != signs.count("+" if side == "added" else "-") for n, side in sides):
                self._report("the gap holds other changes")
        place = re.match(r"lines (\d+)-(\d+) of ", about or "")
        if (place and int(place[2]) - int(place[1]) != last - first) or last > self.output.count:
            self._report("the gap has another length")
        self._after, self._is_marked, self._since_a_gap = {last}, False, set()

    def _diff_row(self, row):
        if place := re.match(r"@@ line (\d+)", row):
            self._next_place = int(place[1])
            return True
        if self.summarizer == "git-log" and re.fullmatch(r"  \S+(?: \[…\])?", row):
            self._after = None
        if not (self.output.patches and (said := _FILE.fullmatch(row))) or self.output.find(row):
            return False
        own = [file for file in self.output.patches if said[1].rpartition("/")[2] in file.title]
        if not own:
            return False
        self._end_patch()
        counts = [int(said[2]), int(said[3])]
        right = [file for file in own if [len(file.changed[sign]) for sign in "+-"] == counts]
        if not right:
            self._report("the file has other counts")
        self._patch = min(right or own, key=lambda file: said[1] not in file.title)
        self._after = {min(self._patch.places, default=1) - 1}
        self._is_marked = bool(said[4])
        return True

    def _end_patch(self):
        if patch := self._patch:
            is_open = not self._is_marked and self._after is not None
            if is_open and max(self._after) < max(patch.places, default=0):
                self._report(f"before it, {patch.title} is cut with no mark")
            self._patch = self._after = None

    def _search_row(self, row):
        matches = self.output.matches
        if (
            self.summarizer not in ("search", "chain")
            or not matches
            or self.output.find(row) & self._next_lines()
        ):
            return False
        if said := re.match(r" *(\d+)([:-])(.*)", row):
            own = (int(said[1]), said[2] == ":")
            lines = self.output.find(row) & {n for n, each in matches.items() if each[1:] == own}
            if self._path and lines:
                lines = {n for n in lines if matches[n][0].endswith(self._path)} or self._wrong(
                    lines
                )
            has_context = not all(is_match for _, _, is_match in matches.values())
            if self._after:
                self._after |= {n + 1 for n in self._after if self.output.lines[n:][:1] == ["--"]}
            self._path = self._path or ""
            if lines:
                self._quote(lines)
                self._unshown.discard(own[0])
            if not has_context:
                self._after = None  # Their numbers show that matches are not neighbours.
            return bool(lines)
        if row.endswith("/") and self.output.has_words(row.removeprefix("Under ")):
            self._folder = "" if row.startswith("Under ") else row
            return True
        if not (said := _MATCHED_FILE.fullmatch(row)):
            return False
        path = (self._folder if row[0] == " " else "") + said[1]
        files = {each[0] for each in matches.values() if f"/{each[0]}".endswith(f"/{path}")}
        if not files:
            return False
        self._end_matches()
        self._path, self._after = min(files, key=len), None
        own = {n for file, n, is_match in matches.values() if is_match and file == self._path}
        if not own >= set(map(int, (said[3] or "").split())) or int(said[2] or len(own)) != len(
            own
        ):
            self._report("the file has other matches")
        self._unshown = (
            set() if said[2] or len(own) == 1 else own - set(map(int, (said[3] or "").split()))
        )
        return True

    def _end_matches(self):
        if self._unshown:
            self._report(f"before it, matches in {self._path} are cut with no count")
        self._unshown = set()

    def _next_lines(self):
        return (
            {n + 1 for n in self._after or ()}
            if self._path is None and self.summarizer == "chain"
            else set()
        )
