"""The wire types of the toolgist protocol. See docs/protocol.md."""

import importlib
from typing import TYPE_CHECKING

from toolgist_protocol.calls import (
    ApproveToolParams,
    ApproveToolResult,
    ExecuteToolParams,
    FormatResultParams,
)
from toolgist_protocol.results import (
    Attachment,
    Finding,
    Message,
    MessageKind,
    Metadata,
    Mode,
    Severity,
    Status,
    Tokens,
    ToolProgress,
    ToolResult,
)
from toolgist_protocol.wire import Json, to_wire

if TYPE_CHECKING:
    from toolgist_protocol.agents import (
        FitContextParams,
        FitContextResult,
        ListToolsParams,
        ListToolsResult,
        ParseReplyParams,
        ParseReplyResult,
        Provider,
        SerializeMessagesParams,
        SerializeMessagesResult,
        ToolCall,
        ToolDescription,
    )
    from toolgist_protocol.stored import (
        ClearProblemsParams,
        ClearProblemsResult,
        GetDocumentLinesParams,
        GetDocumentLinesResult,
        GetResultParams,
        GetStatsParams,
        GetStatsResult,
        ListResultsParams,
        ListResultsResult,
        OutputMatch,
        ReadOutputParams,
        ReadOutputResult,
        RecalledCommand,
        ResultChanged,
        ResultEntry,
        Savings,
        SearchOutputParams,
        SearchOutputResult,
        Stretch,
    )
else:

    def __getattr__(name):
        """These types are slow to define, and a single command needs none of them."""
        for module in ("agents", "stored") if name in __all__ else ():
            if found := getattr(importlib.import_module(f"{__name__}.{module}"), name, None):
                return globals().setdefault(name, found)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "ApproveToolParams",
    "ApproveToolResult",
    "Attachment",
    "ClearProblemsParams",
    "ClearProblemsResult",
    "ExecuteToolParams",
    "Finding",
    "FitContextParams",
    "FitContextResult",
    "FormatResultParams",
    "GetDocumentLinesParams",
    "GetDocumentLinesResult",
    "GetResultParams",
    "GetStatsParams",
    "GetStatsResult",
    "Json",
    "ListResultsParams",
    "ListResultsResult",
    "ListToolsParams",
    "ListToolsResult",
    "Message",
    "MessageKind",
    "Metadata",
    "Mode",
    "OutputMatch",
    "ParseReplyParams",
    "ParseReplyResult",
    "Provider",
    "ReadOutputParams",
    "ReadOutputResult",
    "RecalledCommand",
    "ResultChanged",
    "ResultEntry",
    "Savings",
    "SearchOutputParams",
    "SearchOutputResult",
    "SerializeMessagesParams",
    "SerializeMessagesResult",
    "Severity",
    "Status",
    "Stretch",
    "Tokens",
    "ToolCall",
    "ToolDescription",
    "ToolProgress",
    "ToolResult",
    "to_wire",
]
