"""`read_output`: a page of an earlier result, for the model."""

import contextlib
from collections.abc import Sequence

from attrs import evolve

from toolgist.core.cancellation import Cancellation
from toolgist.core.errors import ToolError
from toolgist.core.outcome import STILL_RUNNING, Ending, Outcome, Recalled, stopped
from toolgist.core.request import Request
from toolgist.engine.presenting import present_run
from toolgist.engine.workspace import Workspace
from toolgist.present.inline import call_line
from toolgist.present.result import Origin
from toolgist.present.uris import result_id_of
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.store.record import Record
from toolgist.text.patterns import PatternError
from toolgist_protocol import ToolResult

__all__ = ["recall"]

_CUT_SHORT = "there was more output than this, which could not be kept"


def recall(
    workspace: Workspace,
    request: Request,
    wanted: Recalled,
    notes: Sequence[str],
    cancellation: Cancellation,
) -> ToolResult:
    """Stores nothing new: the result keeps the id that it was given."""
    store = workspace.store
    try:
        record = store.record(result_id_of(wanted.id) or wanted.id)
        reader, outcome = workspace.model_reader(record, cancellation), _outcome(record)
        if wanted.offset < 0:
            wanted = evolve(wanted, offset=max(1, reader.output.total_lines + wanted.offset + 1))
        notes = [*notes, *outcome.notes]
        if record.is_cut_short:
            notes.append(_CUT_SHORT)
        call = call_line(request.called_as, request.given_arguments, reader.renderer.safe)
        origin = Origin(
            evolve(record, details=evolve(record.details, call=call)), workspace.folders
        )
        outcome = evolve(outcome, notes=notes, display=wanted)
        result = present_run(workspace, request, outcome, reader, origin).result
    except (StoreError, UnknownResultError, PatternError) as error:
        raise ToolError(str(error)) from error
    with contextlib.suppress(StoreError):
        store.count_recall(record.id, result.metadata.tokens.llm)
    return result


def _outcome(record: Record) -> Outcome:
    """The read takes the run's status only where the model has not been told how the run ended."""
    if record.status == "running":
        return STILL_RUNNING
    if record.status == "interrupted":
        ending = stopped("Command", "interrupted")
        return ending if record.details.background else Outcome(notes=["this run was interrupted"])
    if not record.details.background or (result := record.result) is None:
        return Outcome()
    verdict = "exit code 0" if result["success"] else result["llmContent"].partition("\n")[0]
    return Outcome(
        status=result["status"],
        error=result["error"],
        ending=Ending(verdict),
        fields={"exit_code": result["response"].get("exit_code")},
    )
