"""OpenAI's Responses format."""

from collections.abc import Sequence

from toolgist.context.entries import Piece, Response, WrittenCall, as_sent
from toolgist.context.formats.openai import IMAGE_TYPES, data_url
from toolgist.context.turns import Exchange, Ids, Turn, plain_name
from toolgist_protocol import Json, SerializeMessagesResult, ToolDescription

__all__ = ["IMAGE_TYPES", "read", "serialize", "tools"]

_MAX_ID_CHARS = 64
_PATCH_VERBS = {"create_file": "Add", "update_file": "Update", "delete_file": "Delete"}


def tools(described: Sequence[ToolDescription]) -> list[Json]:
    return [
        {
            "type": "function",
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.input_schema,
            "strict": False,  # The default would make every optional argument a required one.
        }
        for tool in described
    ]


def read(reply: Json) -> Response:
    reason = (reply.get("incomplete_details") or {}).get("reason") or reply.get("status")
    items = [as_sent(item) for item in reply["output"]]
    pieces = [_piece(item) for item in items]
    if reason in ("completed", None) and any(piece.call for piece in pieces):
        said = (part for item in items if item["type"] == "message" for part in item["content"])
        if any(part.get("refusal") for part in said):
            reason = "refusal"
        elif any(it.call and it.value.get("status") == "incomplete" for it in pieces):
            reason = "incomplete"
    return Response(pieces, reason, is_whole=reason in ("completed", None))


def _piece(item: Json) -> Piece:
    call_id = item.get("call_id")
    match item["type"]:
        case "function_call":
            return Piece(item, call=WrittenCall(call_id, item["name"], item.get("arguments")))
        case "custom_tool_call":
            return Piece(item, call=WrittenCall(call_id, item["name"], item["input"]))
        case "apply_patch_call":
            patch = {"patch": _patch(item["operation"])}
            return Piece(item, call=WrittenCall(call_id, "apply_patch", patch))
        case "message":
            content = [as_sent(part) for part in item["content"]]
            text = "".join(part.get("text") or part.get("refusal", "") for part in content)
            return Piece({**item, "content": content}, text)
    return Piece(item, is_server_side=item["type"] != "reasoning")


def _patch(operation: Json) -> str:
    lines = [f"*** {_PATCH_VERBS[operation['type']]} File: {operation['path']}"]
    if diff := operation.get("diff"):
        lines.append(diff.removesuffix("\n"))
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def serialize(turns: Sequence[Turn]) -> SerializeMessagesResult:
    ids = Ids(_MAX_ID_CHARS, plain=False)
    items: list[Json] = []
    for turn in turns:
        said = {"type": "message", "role": turn.role, "content": turn.text}
        results = []
        for item, exchange in turn.parts("openai-responses", said):
            if exchange:
                call = exchange.call
                item = {"type": "function_call", **item, "call_id": ids.claim(call.id)}
                if item["type"] == "function_call":
                    item["name"] = plain_name(call.name)
                    item["arguments"] = call.arguments_text(item.get("arguments"))
                results.append(_result(item, exchange))
            items.append(item)
        items += results
    return SerializeMessagesResult(messages=items, system=None)


def _result(call: Json, exchange: Exchange) -> Json:
    result = {"type": f"{call['type']}_output", "call_id": call["call_id"]}
    output: str | list[Json] = exchange.output
    if call["type"] == "apply_patch_call":
        result["status"] = "failed" if exchange.failed else "completed"
    elif images := [{"type": "input_image", "image_url": data_url(it)} for it in exchange.images]:
        output = [{"type": "input_text", "text": exchange.output}, *images]
    return {**result, "output": output}
