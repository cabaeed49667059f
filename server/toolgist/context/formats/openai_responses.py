"""OpenAI's Responses format."""

from collections.abc import Sequence

from toolgist.context.entries import Piece, Response, WrittenCall, without_nulls
from toolgist.context.formats.openai import IMAGE_TYPES, data_url
from toolgist.context.turns import Exchange, Ids, Turn, plain_name
from toolgist_protocol import Json, SerializeMessagesResult, ToolDescription

__all__ = ["IMAGE_TYPES", "read", "serialize", "tools"]

_MAX_ID_CHARS = 64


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
    pieces = []
    for item in map(without_nulls, reply["output"]):
        if item["type"] == "function_call":
            call = WrittenCall(item.get("call_id"), item["name"], item.get("arguments"))
            pieces.append(Piece(item, call=call))
        elif item["type"] == "message":
            content = [without_nulls(part) for part in item["content"]]
            text = "".join(part.get("text") or part.get("refusal", "") for part in content)
            pieces.append(Piece({**item, "content": content}, text))
        else:
            pieces.append(Piece(item))
    reason = (reply.get("incomplete_details") or {}).get("reason")
    return Response(pieces, reason or reply.get("status"))


def serialize(turns: Sequence[Turn]) -> SerializeMessagesResult:
    ids = Ids(_MAX_ID_CHARS, plain=False)
    items: list[Json] = []
    for turn in turns:
        said = {"type": "message", "role": turn.role, "content": turn.text}
        results = []
        for item, exchange in turn.parts("openai-responses", said):
            if exchange:
                call, key = exchange.call, ids.claim(exchange.call.id)
                arguments = call.arguments_text(item.get("arguments"))
                function = {"call_id": key, "name": plain_name(call.name), "arguments": arguments}
                item = {**item, "type": "function_call", **function}
                results.append(_result(key, exchange))
            items.append(item)
        items += results
    return SerializeMessagesResult(messages=items, system=None)


def _result(call_id: str, exchange: Exchange) -> Json:
    output: str | list[Json] = exchange.output
    if images := [{"type": "input_image", "image_url": data_url(it)} for it in exchange.images]:
        output = [{"type": "input_text", "text": exchange.output}, *images]
    return {"type": "function_call_output", "call_id": call_id, "output": output}
