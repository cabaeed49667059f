"""The two requests that make a `ToolResult`, and the question asked before a call runs."""

from typing import Any

from attrs import field, frozen

from toolgist_protocol.bounds import MIN_BUDGET, AtLeast
from toolgist_protocol.results import Mode, Status
from toolgist_protocol.wire import Json

__all__ = ["ApproveToolParams", "ApproveToolResult", "ExecuteToolParams", "FormatResultParams"]


@frozen(kw_only=True)
class ExecuteToolParams:
    tool: str
    arguments: Any = None  # Whatever the model sent: bad arguments make a failed result.
    tool_call_id: str | None = None
    mode: Mode | None = None
    max_chars: int | None = field(default=None, validator=AtLeast(MIN_BUDGET))
    intent: str | None = None
    work_done_token: int | str | None = None


@frozen(kw_only=True)
class FormatResultParams:
    tool: str
    output: str | None = None
    result_json: str | None = None
    arguments: Any = None
    exit_code: int | None = None
    status: Status | None = None
    tool_call_id: str | None = None
    mode: Mode | None = None
    max_chars: int | None = field(default=None, validator=AtLeast(MIN_BUDGET))
    intent: str | None = None

    def __attrs_post_init__(self) -> None:
        if self.output is not None and self.result_json is not None:
            raise ValueError("give output or resultJson, not both")


@frozen(kw_only=True)
class ApproveToolParams:
    tool_call_id: str
    tool: str
    arguments: Json
    question: str
    diff: str | None


@frozen(kw_only=True)
class ApproveToolResult:
    approved: bool
