"""The permission "ask", as an elicitation.

Since 2026-07-28 a server cannot ask in the middle of a request: it replies with its question, and
the client calls again with the answer.
"""

from typing import Any

import mcp_types as types
from mcp.server.session import ServerSession
from mcp.shared.exceptions import MCPError

__all__ = ["answer_in", "ask_now", "can_ask", "question_reply"]

_KEY = "allow"
_NO_FIELDS: dict[str, Any] = {"type": "object", "properties": {}}


def can_ask(session: ServerSession) -> bool:
    form = types.ElicitationCapability(form=types.FormElicitationCapability())
    return session.check_client_capability(types.ClientCapabilities(elicitation=form))


async def ask_now(session: ServerSession, question: str) -> bool:
    try:
        return (await session.elicit_form(question, _NO_FIELDS)).action == "accept"
    except (MCPError, ValueError):
        return False


def question_reply(question: str) -> types.InputRequiredResult:
    params = types.ElicitRequestFormParams(message=question, requested_schema=_NO_FIELDS)
    return types.InputRequiredResult(input_requests={_KEY: types.ElicitRequest(params=params)})


def answer_in(params: types.CallToolRequestParams) -> bool | None:
    response = (params.input_responses or {}).get(_KEY)
    return response.action == "accept" if isinstance(response, types.ElicitResult) else None
