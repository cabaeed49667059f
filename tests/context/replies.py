"""Replies as each provider gives them, with reasoning state, and where that state is sent back."""

import base64
import json

FORMATS = ["openai", "openai-responses", "anthropic", "gemini"]


def signature(name):
    return base64.b64encode(f"signed {name}".ljust(30).encode()).decode()


def reply(provider, name, text="", calls=(), *, reasons=True):
    """`calls` are (tool, arguments) pairs. `name` makes the ids and the state its own."""
    calls = [(f"call_{name}_{at}", tool, arguments) for at, (tool, arguments) in enumerate(calls)]
    return _BUILDERS[provider](name, text, calls, reasons and signature(name))


def _as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _chat(name, text, calls, state):
    message = {"role": "assistant", "content": text or None, "refusal": None, "annotations": []}
    if state:
        message["reasoning_content"] = state
    if calls:
        message["tool_calls"] = [
            {"id": key, "type": "function", "function": {"name": tool, "arguments": _as_text(it)}}
            for key, tool, it in calls
        ]
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    return {
        "id": name,
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": [choice],
    }


def _responses(name, text, calls, state):
    output = []
    if state:
        summary = [{"type": "summary_text", "text": "A plan."}]
        output.append(
            {
                "id": f"rs_{name}",
                "type": "reasoning",
                "summary": summary,
                "encrypted_content": state,
            }
        )
    if text:
        content = [{"type": "output_text", "text": text, "annotations": []}]
        said = {"role": "assistant", "content": content, "status": "completed"}
        output.append({"id": f"msg_{name}", "type": "message", "phase": "commentary", **said})
    for key, tool, arguments in calls:
        call = {"call_id": key, "name": tool, "arguments": _as_text(arguments)}
        output.append({"id": f"fc_{key}", "type": "function_call", **call})
    return {
        "id": name,
        "object": "response",
        "created_at": 1,
        "model": "m",
        "error": None,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "status": "completed",
        "output": output,
    }


def _anthropic(name, text, calls, state):
    content = []
    if state:
        content.append({"type": "thinking", "thinking": "A plan.", "signature": state})
        content.append({"type": "redacted_thinking", "data": "b3BhcXVl"})
    if text:
        content.append({"type": "text", "text": text})
    content += [
        {"type": "tool_use", "id": key, "name": tool, "input": it} for key, tool, it in calls
    ]
    return {
        "id": name,
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": content,
        "stop_reason": "tool_use" if calls else "end_turn",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def _gemini(name, text, calls, state):
    parts = [{"functionCall": {"name": tool, "args": it}} for _, tool, it in calls]
    parts[:0] = [{"text": text}] if text else []
    if state and parts:
        parts[bool(text and calls)]["thoughtSignature"] = state
        parts.insert(0, {"text": "A plan.", "thought": True})
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}


_BUILDERS = dict(zip(FORMATS, (_chat, _responses, _anthropic, _gemini), strict=True))
