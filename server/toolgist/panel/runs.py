"""Whether a command's run checked again what an earlier run reported."""

import contextlib
import functools
import os
import re
from collections.abc import Hashable
from pathlib import Path

from attrs import evolve

from toolgist.engine import Engine
from toolgist.panel.invocations import Invocation, Scope, invocations_in
from toolgist.panel.progress import Progress, read_progress
from toolgist.present.places import entered_folders, source_folders
from toolgist.present.result import MAX_FINDINGS
from toolgist.store.errors import StoreError
from toolgist.store.record import Record
from toolgist_protocol import Finding, Json
from toolgist_protocol.converter import from_wire

__all__ = ["Run"]

_SHARED_FORMATS = ("cc", "make", "general", "log", "json", "plain", "none")
"""Summarizers that read the output of many tools, and so do not say which one ran."""
_MAKE = re.compile(r"g?make\b")


class Run:
    """A command that has ended. Where its reach is in doubt, it covers nothing."""

    def __init__(self, engine: Engine, record: Record, result: Json) -> None:
        metadata, data = result["metadata"], result["metadata"]["data"]
        self.findings = [from_wire(finding, Finding) for finding in metadata["findings"]]
        self._engine = engine
        self._record = evolve(record, result_json=None)
        self._test_files: dict[str, Path | None] = {}
        self._status = result["status"]
        self._family = metadata["summarizer"].replace("-", " ")  # As `go test` is typed.
        counts = {name: count for name, count in data.items() if isinstance(count, int)}
        self._tests = counts["passed"] + counts.get("failed", 0) if "passed" in counts else None
        failures = counts.get("failed", 0) + counts.get("errors", 0)
        self._reports_all = failures <= len(self.findings) < MAX_FINDINGS and (
            self._status == "ok" or (self._status == "failed" and bool(self.findings))
        )

    def identity(self, finding: Finding) -> Hashable:
        """It is the same for one test or rule, whichever folder the tool was run in."""
        return self._test_scope(finding.name) or finding.name

    def covers(self, earlier: "Run", finding: Finding, source: Path) -> bool:
        """`finding` is one of `earlier`'s, and is in the file `source`."""
        is_test = earlier._is_test(finding)
        if is_test and self._fails_again(earlier, finding):
            return True
        if self._key == earlier._key and self._status in ("ok", "failed"):
            return not (is_test and self._stopped_short_of(earlier, finding))
        test = (finding.name or "") if is_test else ""
        for mine, theirs in self._overlaps(earlier, finding, source):
            is_whole = self._reports_all and mine in self._finished
            if is_whole and self._reaches(mine, earlier, theirs, test):
                return True
            if finding.name and earlier.identity(finding) in self._passed:
                return True
            if is_test and mine.filters <= theirs.filters and self._went_past(earlier, finding):
                return True
        return False

    def supersedes(self, earlier: "Run", finding: Finding, source: Path) -> bool:
        """It ran the same tool on the same place, so what it leaves standing may be out of date."""
        return self._status in ("ok", "failed") and bool(self._overlaps(earlier, finding, source))

    @functools.cached_property
    def _key(self) -> str:
        return self._record.run_key or self._record.tool

    @functools.cached_property
    def _folder(self) -> Path:
        return source_folders(self._record, self._engine.folders)[0]

    @functools.cached_property
    def _invocations(self) -> list[Invocation]:
        if not self._record.command:
            return [Invocation(targets=frozenset([Scope(self._folder)]))]
        return invocations_in(self._record.command, self._folder)

    @functools.cached_property
    def _recognised(self) -> list[Invocation]:
        """Those that run the very tool whose output was recognised, and not a script around it."""
        program = self._family.split()[:1]
        return [one for one in self._invocations if one.tool.split()[:1] == program]

    @functools.cached_property
    def _finished(self) -> list[Invocation]:
        """Those that ran to their end, and whose problems would have been seen."""
        ran = self._invocations
        if self._status == "failed" and self._recognised:
            ran = ran[: ran.index(self._recognised[0]) + 1]
        return [
            one
            for one in ran
            if (self._shows_output(one) or self._has_passed(one))
            and not (self.findings and (one.stops_early or self._progress.has_stopped))
        ]

    @functools.cached_property
    def _failures(self) -> dict[Hashable, list[Finding]]:
        failures: dict[Hashable, list[Finding]] = {}
        for finding in self.findings:
            failures.setdefault(self.identity(finding), []).append(finding)
        return failures

    @functools.cached_property
    def _positions(self) -> dict[Hashable, int]:
        """How many tests ran before each one that failed, if the marks of progress show it."""
        positions = [index for index, mark in enumerate(self._progress.marks) if mark == "F"]
        failures = sorted(self.findings, key=lambda failure: failure.output_line or 0)
        if len(positions) != len(failures) or "E" in self._progress.marks:
            return {}
        return dict(zip(map(self.identity, failures), positions, strict=True))

    @functools.cached_property
    def _progress(self) -> Progress:
        with contextlib.suppress(StoreError):
            if self._family not in _SHARED_FORMATS:
                return read_progress(self._engine.results.reader(self._record))
        return Progress()

    @functools.cached_property
    def _passed(self) -> set[Hashable]:
        return {self._test_scope(name) or name for name in self._progress.passed}

    @functools.cached_property
    def _entered(self) -> set[Path]:
        with contextlib.suppress(StoreError):
            output = self._engine.results.reader(self._record).output
            return {one for _, inside in entered_folders(output, self._folder) for one in inside}
        return set()

    def _shows_output(self, invocation: Invocation) -> bool:
        """Its totals count however they got into the output, as by `grep` or from a log."""
        return invocation.prints_to_output or (
            bool(self._tests) and self._recognised == [invocation]
        )

    def _has_passed(self, invocation: Invocation) -> bool:
        return self._status == "ok" and invocation.decides_status

    def _is_test(self, finding: Finding) -> bool:
        return bool(finding.name) and self._tests is not None

    def _test_scope(self, name: str | None) -> Scope | None:
        """A test fails in any file that it calls, but belongs to the one in its name."""
        path, separator, test = (name or "").partition("::")
        if separator and path not in self._test_files:
            candidates = (folder / path for folder in (self._folder, *self._folder.parents))
            found = next(filter(os.path.isfile, candidates), None)
            self._test_files[path] = found and Path(os.path.normpath(found))
        return Scope(file, test) if separator and (file := self._test_files[path]) else None

    def _fails_again(self, earlier: "Run", finding: Finding) -> bool:
        """A bare name, such as Go's `TestParse`, may be another package's."""
        identity = earlier.identity(finding)
        is_sure = isinstance(identity, Scope) or self._folder == earlier._folder
        return any(
            is_sure or again.uri == finding.uri for again in self._failures.get(identity, ())
        )

    def _stopped_short_of(self, earlier: "Run", finding: Finding) -> bool:
        """For a repeat of `earlier`'s very command, which is taken to run in the same order."""
        if self._status == "ok":
            return False
        if not self._tests:
            return True  # It failed to build, or to collect its tests.
        position = (
            earlier._positions.get(earlier.identity(finding))
            if self._progress.has_stopped
            else None
        )
        return position is not None and len(self._progress.marks) <= position

    def _went_past(self, earlier: "Run", finding: Finding) -> bool:
        """Its marks show a pass at that test's place, in an order that is shown to be the same.

        A later test that fails at the same place in both runs shows that.
        """
        position = earlier._positions.get(earlier.identity(finding))
        if position is None or self._progress.marks[position : position + 1] != ".":
            return False
        return any(
            later > position and later == earlier._positions.get(test)
            for test, later in self._positions.items()
        )

    def _overlaps(
        self, earlier: "Run", finding: Finding, source: Path
    ) -> list[tuple[Invocation, Invocation]]:
        """Each of its invocations that took in the finding, with one that may have reported it."""
        subject = earlier._test_scope(finding.name) or Scope(source)
        return [
            (mine, theirs)
            for theirs in earlier._behind(finding, subject)
            for mine in self._invocations
            if self._is_same_tool(mine, earlier, theirs)
            and (mine.includes(subject) or all(map(mine.includes, theirs.targets)))
            and self._has_entered(mine, theirs)
        ]

    def _has_entered(self, mine: Invocation, theirs: Invocation) -> bool:
        """A make builds a folder below its own only if it starts another there."""
        below = {one.path for one in theirs.targets - mine.targets if mine.includes(one)}
        return not (_MAKE.match(mine.tool) and below) or below <= self._entered

    def _behind(self, finding: Finding, subject: Scope) -> list[Invocation]:
        """Those that may have reported it, as `ruff check; pytest` has two."""
        others = [one for one in self._invocations if one not in self._recognised]
        is_familys = bool(finding.name) == (self._tests is not None)
        likely = (self._recognised if is_familys else others) or self._invocations
        return [one for one in likely if one.includes(subject)] or likely

    def _is_same_tool(self, mine: Invocation, earlier: "Run", theirs: Invocation) -> bool:
        if mine.tool and mine.tool == theirs.tool:
            return True
        if theirs not in (earlier._recognised or earlier._invocations):
            return False
        is_same_output = self._family == earlier._family and self._family not in _SHARED_FORMATS
        is_its_output = mine in (self._recognised or self._invocations)
        return mine.tool == earlier._family or (is_same_output and is_its_output)

    def _reaches(self, mine: Invocation, earlier: "Run", theirs: Invocation, test: str) -> bool:
        if not test:
            return mine.filters <= theirs.filters
        if not (self._tests or (self._tests is None and self._has_passed(mine))):
            return False
        ran_as_many = (self._tests or 0) >= (earlier._tests or 0)
        if mine.tool not in (theirs.tool, earlier._family):  # A script, which may run any of them.
            return ran_as_many
        if ran_as_many and not theirs.filters and mine.targets == theirs.targets:
            return True
        return all(_names(word, test) for word in mine.filters - theirs.filters)


def _names(word: str, test: str) -> bool:
    """Whether a filter such as `total`, `a or b` or `^TestA$` selects the test."""
    return any(part.strip("^$") in test for part in re.split(r" or |\|", word) if part)
