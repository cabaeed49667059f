"""Joins the summarizers to the views, neither of which knows the other or the store."""

from collections.abc import Callable

from attrs import evolve

from toolgist.core.outcome import Outcome, Recalled
from toolgist.core.request import Request
from toolgist.core.subject import EarlierRuns, Excerpt, Subject
from toolgist.core.summary import Summary
from toolgist.engine.workspace import Workspace
from toolgist.present.result import MAX_FINDINGS, Origin
from toolgist.present.views import Presented, present
from toolgist.store.errors import StoreError
from toolgist.store.reader import Reader
from toolgist.store.record import Record
from toolgist_protocol import Finding

__all__ = ["load_excerpt", "present_run", "summarize_subject"]

_INTERRUPTIBLE_BYTES = 100_000


def present_run(
    workspace: Workspace, request: Request, outcome: Outcome, reader: Reader, origin: Origin
) -> Presented:
    line = outcome.display.offset if isinstance(outcome.display, Recalled) else 1
    if note := reader.encoding_note(line):
        outcome = evolve(outcome, notes=[*outcome.notes, note])
    # A command that was cancelled still gets its summary, and so does a short output.
    is_long = outcome.status != "cancelled" and reader.output.size > _INTERRUPTIBLE_BYTES
    check = request.cancellation.check if is_long else lambda: None

    def summarize(excerpt: Excerpt) -> Summary | None:
        # A finished run that is shown again would be compared with itself.
        is_new = outcome.status != "running" and not origin.record.result_json
        subject = Subject(
            tool=request.tool,
            output=excerpt,
            arguments=request.arguments,
            command=reader.renderer.safe(origin.record.command or ""),
            status=outcome.status,
            exit_code=outcome.ending.exit_code,
            intent=request.intent,
            facts=outcome.facts,
            earlier=_earlier_runs(workspace, origin.record)
            if is_new and request.compares
            else None,
            check=check,
        )
        return summarize_subject(subject)

    return present(
        request,
        outcome,
        reader,
        origin,
        lambda: load_excerpt(reader, request.intent, check),
        summarize,
    )


def load_excerpt(
    reader: Reader, intent: str = "", check: Callable[[], None] = lambda: None
) -> Excerpt:
    from toolgist.summarize import excerpt  # Slow to import, and a daemon's start needs none.

    return excerpt.load_excerpt(reader, intent, check)


def summarize_subject(subject: Subject) -> Summary | None:
    from toolgist.summarize import choose  # Likewise.

    return choose.summarize(subject)


def _earlier_runs(workspace: Workspace, record: Record) -> EarlierRuns | None:
    """Runs that were stopped are passed over: they do not show what is still failing."""
    key, store = record.run_key, workspace.store

    def last_passing() -> Excerpt | None:
        try:
            passing = store.last_run(key or "", "ok")
            if passing is None:
                return None
            return load_excerpt(workspace.model_reader(passing))
        except StoreError:
            return None

    try:
        last = store.last_run(key, "ok", "failed") if key else None
    except StoreError:
        return None
    if last is None or (result := last.result) is None:
        return None
    findings = [
        Finding(**{name: found[name] for name in ("message", "severity", "name", "path", "line")})
        for found in result["metadata"]["findings"]
    ]
    return EarlierRuns(
        last_failed=last.status == "failed",
        last_findings=findings if len(findings) < MAX_FINDINGS else None,
        last_passing=last_passing,
    )
