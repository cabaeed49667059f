"""Every method that toolgist adds to LSP, with its types."""

from typing import Any, Generic, TypeVar

from attrs import frozen

from toolgist_protocol import agents, calls, results, stored

__all__ = ["CLIENT_REQUESTS", "NOTIFICATIONS", "REQUESTS", "VERSION", "Notification", "Request"]

VERSION = 1

Params = TypeVar("Params")
Result = TypeVar("Result")


@frozen
class Request(Generic[Params, Result]):
    name: str
    params: type[Params]
    result: type[Result]


@frozen
class Notification(Generic[Params]):
    name: str
    params: type[Params]


EXECUTE_TOOL = Request("executeTool", calls.ExecuteToolParams, results.ToolResult)
FORMAT_RESULT = Request("formatResult", calls.FormatResultParams, results.ToolResult)
LIST_TOOLS = Request("listTools", agents.ListToolsParams, agents.ListToolsResult)
READ_OUTPUT = Request("readOutput", stored.ReadOutputParams, stored.ReadOutputResult)
SEARCH_OUTPUT = Request("searchOutput", stored.SearchOutputParams, stored.SearchOutputResult)
GET_RESULT = Request("getResult", stored.GetResultParams, results.ToolResult)
LIST_RESULTS = Request("listResults", stored.ListResultsParams, stored.ListResultsResult)
GET_DOCUMENT_LINES = Request(
    "getDocumentLines", stored.GetDocumentLinesParams, stored.GetDocumentLinesResult
)
CLEAR_PROBLEMS = Request("clearProblems", stored.ClearProblemsParams, stored.ClearProblemsResult)
GET_STATS = Request("getStats", stored.GetStatsParams, stored.GetStatsResult)
SERIALIZE_MESSAGES = Request(
    "serializeMessages", agents.SerializeMessagesParams, agents.SerializeMessagesResult
)
PARSE_REPLY = Request("parseReply", agents.ParseReplyParams, agents.ParseReplyResult)
FIT_CONTEXT = Request("fitContext", agents.FitContextParams, agents.FitContextResult)

APPROVE_TOOL = Request("approveTool", calls.ApproveToolParams, calls.ApproveToolResult)

TOOL_PROGRESS = Notification("toolProgress", results.ToolProgress)
TOOL_FINISHED = Notification("toolFinished", results.ToolResult)
RESULT_CHANGED = Notification("resultChanged", stored.ResultChanged)

CLIENT_REQUESTS: dict[str, Request[Any, Any]] = {APPROVE_TOOL.name: APPROVE_TOOL}
"""Those that the daemon sends and the client answers."""
REQUESTS: dict[str, Request[Any, Any]] = {
    method.name: method
    for method in list(globals().values())
    if isinstance(method, Request) and method.name not in CLIENT_REQUESTS
}
NOTIFICATIONS: dict[str, Notification[Any]] = {
    method.name: method for method in list(globals().values()) if isinstance(method, Notification)
}
