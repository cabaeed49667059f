"""Whether a command's run checked again what an earlier run reported."""

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from toolgist.panel.invocations import Invocation, Scope, invocations_in
from toolgist.present.places import source_folders
from toolgist.present.result import MAX_FINDINGS
from toolgist.store.record import Record
from toolgist_protocol import Finding, Json
from toolgist_protocol.converter import from_wire

__all__ = ["Run"]

_SHARED_FORMATS = ("cc", "make", "general", "log", "json", "plain", "none")
"""Summarizers that read the output of many tools, and so do not say which one ran."""


class Run:
    """A command that has ended. Where its reach is in doubt, it covers nothing."""

    def __init__(self, record: Record, result: Json, workspace: Sequence[Path]) -> None:
        metadata, data = result["metadata"], result["metadata"]["data"]
        self.findings = [from_wire(finding, Finding) for finding in metadata["findings"]]
        self._record = evolve(record, result_json=None)
        self._workspace = workspace
        self._status = result["status"]
        self._family = metadata["summarizer"].replace("-", " ")  # As `go test` is typed.
        counts = {name: count for name, count in data.items() if isinstance(count, int)}
        self._tests = counts["passed"] + counts.get("failed", 0) if "passed" in counts else None
        failures = counts.get("failed", 0) + counts.get("errors", 0)
        self._reports_all = failures <= len(self.findings) < MAX_FINDINGS and (
            self._status == "ok" or (self._status == "failed" and bool(self.findings))
        )
        self._names = {finding.name for finding in self.findings}

    def covers(self, earlier: "Run", finding: Finding, source: Path) -> bool:
        """`finding` is one of `earlier`'s, and is in the file `source`."""
        is_test = earlier._is_test(finding)
        if self._key == earlier._key and self._status in ("ok", "failed"):
            return True
        if is_test and finding.name in self._names and self._folder == earlier._folder:
            return True
        if not (self._reports_all and self._finished):
            return False
        subject = earlier._test_target(finding) or Scope(source)
        test = (finding.name or "") if is_test else ""
        return any(
            self._is_same_tool(mine, earlier, theirs)
            and self._reaches(mine, earlier, theirs, subject, test)
            for theirs in earlier._behind(finding)
            for mine in self._finished
        )

    @functools.cached_property
    def _key(self) -> str:
        return self._record.run_key or self._record.tool

    @functools.cached_property
    def _folder(self) -> Path:
        return source_folders(self._record, self._workspace)[0]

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
            and not (one.stops_early and self.findings)
        ]

    def _shows_output(self, invocation: Invocation) -> bool:
        """Its totals count however they got into the output, as by `grep` or from a log."""
        return invocation.prints_to_output or (
            bool(self._tests) and self._recognised == [invocation]
        )

    def _has_passed(self, invocation: Invocation) -> bool:
        return self._status == "ok" and invocation.decides_status

    def _is_test(self, finding: Finding) -> bool:
        return bool(finding.name) and self._tests is not None

    def _test_target(self, finding: Finding) -> Scope | None:
        """A test fails in any file that it calls, but belongs to the one in its name."""
        path, separator, test = (finding.name or "").partition("::")
        for folder in (self._folder, *self._folder.parents) if separator else ():
            if os.path.isfile(folder / path):
                return Scope(Path(os.path.normpath(folder / path)), test)
        return None

    def _behind(self, finding: Finding) -> list[Invocation]:
        """Those that may have reported it, as `ruff check; pytest` has two."""
        others = [one for one in self._invocations if one not in self._recognised]
        is_familys = bool(finding.name) == (self._tests is not None)
        return (self._recognised if is_familys else others) or self._invocations

    def _is_same_tool(self, mine: Invocation, earlier: "Run", theirs: Invocation) -> bool:
        if mine.tool and mine.tool == theirs.tool:
            return True
        if theirs not in (earlier._recognised or earlier._invocations):
            return False
        is_same_output = self._family == earlier._family and self._family not in _SHARED_FORMATS
        is_its_output = mine in (self._recognised or self._invocations)
        return mine.tool == earlier._family or (is_same_output and is_its_output)

    def _reaches(
        self, mine: Invocation, earlier: "Run", theirs: Invocation, subject: Scope, test: str
    ) -> bool:
        def is_included(other: Scope) -> bool:
            return any(target.includes(other) for target in mine.targets)

        if not (is_included(subject) or all(map(is_included, theirs.targets))):
            return False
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
