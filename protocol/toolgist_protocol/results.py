"""One tool result with its three views, and the notification sent while it is made."""

from typing import Literal

from attrs import field, frozen

from toolgist_protocol.wire import WIRE_NAME, Json

__all__ = [
    "Attachment",
    "Finding",
    "Message",
    "MessageKind",
    "Metadata",
    "Mode",
    "Severity",
    "Status",
    "Tokens",
    "ToolProgress",
    "ToolResult",
]

Mode = Literal["summary", "brief", "plain"]
Status = Literal["ok", "failed", "timed_out", "cancelled", "denied", "running", "interrupted"]
Severity = Literal["error", "warning"]
MessageKind = Literal["system", "user", "assistant", "tool_call", "tool_result"]


@frozen(kw_only=True)
class Message:
    """One turn of a conversation, in no provider's format."""

    kind: MessageKind
    content: str = ""
    data_json: str | None = field(default=None, metadata={WIRE_NAME: "data_json"})


@frozen(kw_only=True)
class Tokens:
    llm: int
    ui: int
    saved: int
    saved_percent: float
    significant: bool


@frozen(kw_only=True)
class Finding:
    """A failure or diagnostic, and its place in the source where the output names one."""

    message: str
    severity: Severity = "error"
    name: str | None = None
    path: str | None = None
    line: int | None = None
    column: int | None = None
    output_line: int | None = None
    uri: str | None = None


@frozen(kw_only=True)
class Metadata:
    bytes: int
    lines: int
    duration_ms: int
    summarizer: str
    budget: int
    masked: int
    files: list[str]
    findings: list[Finding]
    data: Json
    tokens: Tokens


@frozen(kw_only=True)
class Attachment:
    """An image for the model to look at, in base64."""

    mime_type: str
    data: str


@frozen(kw_only=True)
class ToolResult:
    id: str
    tool: str
    tool_call_id: str
    status: str  # A `Status` today; open, so that a later daemon's statuses still parse.
    success: bool
    error: str | None
    call: str
    inline: str
    llm_content: str
    ui_content: str | None
    uri: str
    omitted: list[tuple[int, int]]
    response: Json
    message: Message
    metadata: Metadata
    attachments: list[Attachment] = field(factory=list)


@frozen(kw_only=True)
class ToolProgress:
    tool_call_id: str
    id: str
    uri: str
    call: str
    lines: int
    tail: str
