"""What the providers answer with HTTP 400: their SDKs' request types, and their rules on order."""

import functools
import hashlib
import json
import re
from collections.abc import Iterator

from pydantic import TypeAdapter, ValidationError

_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")


class RejectedError(Exception):
    pass


def check_openai(messages, tools=()):
    from openai.types.chat import ChatCompletionFunctionToolParam, ChatCompletionMessageParam

    # DeepSeek's field is not in OpenAI's types, and it wants it in every turn that has calls.
    if any("reasoning_content" in message for message in messages):
        calling = [message for message in messages if "tool_calls" in message]
        _require(all("reasoning_content" in it for it in calling), "reasoning_content is missing")
    plain = [{k: v for k, v in it.items() if k != "reasoning_content"} for it in messages]
    _check_shape(ChatCompletionMessageParam, plain)
    _check_shape(ChatCompletionFunctionToolParam, tools)
    waiting, used = [], set()
    for message in messages:
        if message["role"] == "tool":
            _require(message["tool_call_id"] in waiting, "a tool message answers no call")
            waiting.remove(message["tool_call_id"])
        else:
            _require(not waiting, "a call has no tool message")
        _require(message["content"] or message.get("tool_calls"), "a message is empty")
        for call in message.get("tool_calls", ()):
            _require(0 < len(call["id"]) <= 40 and call["id"] not in used, "a call's id is bad")
            _require(_NAME.fullmatch(call["function"]["name"]), "a call's name is bad")
            arguments = json.loads(call["function"]["arguments"])
            _require(isinstance(arguments, dict), "a call's arguments are no object")
            _check_text(arguments)
            waiting.append(call["id"])
            used.add(call["id"])
    _require(not waiting, "a call has no tool message")


def check_responses(items, tools=()):
    from openai.types.responses import FunctionToolParam, ResponseInputItemParam

    _check_shape(ResponseInputItemParam, items)
    _check_shape(FunctionToolParam, tools)
    waiting, used = set(), set()
    for item, following in zip(items, [*items[1:], {}], strict=False):
        if item["type"] == "function_call":
            key = item["call_id"]
            _require(0 < len(key) <= 64 and key not in used, "a call's id is bad")
            _require(_NAME.fullmatch(item["name"]), "a call's name is bad")
            _require(isinstance(json.loads(item["arguments"]), dict), "arguments are no object")
            waiting.add(key)
            used.add(key)
        elif item["type"] == "function_call_output":
            _require(item["call_id"] in waiting, "an output answers no call")
            waiting.remove(item["call_id"])
        elif item["type"] == "reasoning":
            _require("id" in following, "reasoning lacks the item that followed it")
    _require(not waiting, "a call has no output")


def check_gemini(contents, tools=()):
    from google.genai.types import Content, Tool

    _check_text(contents)
    try:
        for sdk_type, items in ((Content, contents), (Tool, tools)):
            for item in items:
                sdk_type.model_validate(item)  # These types refuse unknown keys.
    except ValidationError as error:
        raise RejectedError(str(error)) from None
    waiting, role = [], None
    for content in contents:
        parts = content["parts"]
        _require(parts and all(any(part.values()) for part in parts), "a part is empty")
        answers = [part["functionResponse"] for part in parts if "functionResponse" in part]
        answered = [(answer.get("id"), answer["name"]) for answer in answers]
        _require(answered == waiting, "the responses must match the calls before them")
        calls = [part for part in parts if "functionCall" in part]
        if calls:
            _require(role == "user", "a call must follow a user's turn or a response")
            _require("thoughtSignature" in calls[0], "a call has no thought signature")
        waiting = [(it["functionCall"].get("id"), it["functionCall"]["name"]) for it in calls]
        role = content["role"]
    _require(not waiting, "a call has no response")


def thinking_signature(messages):
    """Stands in for Claude's signature of a thinking block that follows `messages`."""
    return hashlib.sha256(json.dumps(messages, sort_keys=True).encode()).hexdigest()


def check_thinking(messages):
    """Newer Claude models take a thinking block only after the very messages that it followed."""
    for at, message in enumerate(messages):
        for block in message["content"] if isinstance(message["content"], list) else ():
            if block["type"] == "thinking":
                is_bound = block["signature"] == thinking_signature(messages[:at])
                _require(is_bound, "the block is bound to a different conversation")


def check_anthropic(messages, tools=()):
    from anthropic.types import MessageParam, ToolParam

    _check_shape(MessageParam, messages)
    _check_shape(ToolParam, tools)
    waiting, used, role, blocks = [], set(), None, []
    for message in messages:
        _require(message["role"] not in (role, "system"), "roles must alternate")
        role, content = message["role"], message["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        answers = [block.get("tool_use_id") for block in blocks[: len(waiting)]]
        _require(blocks and answers == waiting, "results must come first in the next message")
        rest, waiting = blocks[len(waiting) :], []
        for block in rest:
            _require(block["type"] != "tool_result", "a result answers no call")
            if block["type"] == "tool_use":
                _require(_NAME.fullmatch(block["id"]) and block["id"] not in used, "an id is bad")
                _require(_NAME.fullmatch(block["name"]), "a call's name is bad")
                waiting.append(block["id"])
                used.add(block["id"])
            elif block["type"] == "text":
                _require(block["text"].strip(), "a text block is blank")
    _require(not waiting, "a call has no result")
    _require(role != "assistant" or not blocks[-1]["text"][-1].isspace(), "it ends in a space")


CHECKS = {
    "openai": check_openai,
    "openai-responses": check_responses,
    "anthropic": check_anthropic,
    "gemini": check_gemini,
}


def _check_shape(sdk_type, items):
    _check_text(items)
    try:
        for item in items:
            # The types drop the keys that they do not know, so these show up as a difference.
            _require(_drained(_adapter(sdk_type).validate_python(item)) == item, "an unknown key")
    except ValidationError as error:
        raise RejectedError(str(error)) from None


def _check_text(value):
    try:
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        raise RejectedError("the request holds invalid text") from None


def _drained(value):
    """pydantic checks an `Iterable` only as it is read."""
    if isinstance(value, dict):
        return {key: _drained(item) for key, item in value.items()}
    return [_drained(item) for item in value] if isinstance(value, list | Iterator) else value


_adapter = functools.cache(TypeAdapter)


def _require(condition, problem):
    if not condition:
        raise RejectedError(problem)
