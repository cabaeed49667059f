"""A coding agent for any provider's format. It runs commands without asking.

export OPENAI_API_KEY=...
python agent.py --format openai-responses --model MODEL --root PROJECT "Make the tests pass"
"""

import argparse
import asyncio
import sys
from typing import Any, get_args

from toolgist_protocol import Message, Provider, SerializeMessagesResult
from toolgist_protocol.client import Client, connect

SYSTEM = "You are a coding agent. Do the task with the tools, then say what you did."


class GaveUpError(Exception):
    pass


def open_sdk(format: Provider) -> Any:
    """The provider's own client, which takes its key and address from the environment."""
    if format == "anthropic":
        from anthropic import AsyncAnthropic

        return AsyncAnthropic()
    if format == "gemini":
        from google import genai

        return genai.Client()
    from openai import AsyncOpenAI

    return AsyncOpenAI()


async def call_model(
    llm: Any, format: Provider, model: str, sent: SerializeMessagesResult, tools: Any
) -> Any:
    match format:
        case "openai":
            return await llm.chat.completions.create(
                model=model, messages=sent.messages, tools=tools
            )
        case "openai-responses":
            return await llm.responses.create(
                model=model, input=sent.messages, tools=tools, store=False
            )
        case "anthropic":
            return await llm.messages.create(
                model=model,
                system=sent.system,
                messages=sent.messages,
                tools=tools,
                max_tokens=16_000,
                cache_control={"type": "ephemeral"},
            )
        case "gemini":
            config = {"tools": tools, "system_instruction": sent.system}
            return await llm.aio.models.generate_content(
                model=model, contents=sent.messages, config=config
            )


async def run_agent(
    task: str,
    llm: Any,
    model: str,
    toolgist: Client,
    *,
    format: Provider = "openai",
    max_tokens: int = 12_000,
    max_turns: int = 200,
) -> str:
    """The model's last words. `max_tokens` is the room for the history in its context."""
    tools = await toolgist.list_tools(format)
    history = [Message(kind="system", content=SYSTEM), Message(kind="user", content=task)]
    for _ in range(max_turns):
        fitted = await toolgist.fit_context(
            history, max_tokens=max_tokens, compress_at=max_tokens * 5 // 6
        )
        if not fitted.fits:
            raise GaveUpError(f"the history needs {fitted.tokens} tokens, over {max_tokens}")
        sent = await toolgist.serialize_messages(fitted.messages, format)
        answer = await call_model(llm, format, model, sent, tools)
        reply = await toolgist.parse_reply(answer.model_dump(mode="json", by_alias=True), format)
        if not reply.calls and not reply.paused:
            return reply.text or f"(no answer: {reply.stop_reason})"
        history = fitted.messages + reply.messages
        for call in reply.calls:
            result = await toolgist.execute_tool(
                call.tool, call.arguments, tool_call_id=call.tool_call_id
            )
            print(result.call, result.inline, sep="\n", file=sys.stderr)
            history.append(result.message)
    raise GaveUpError(f"the task is not done after {max_turns} turns")


async def main() -> None:
    parser = argparse.ArgumentParser(description="A coding agent on toolgist.")
    parser.add_argument("task")
    parser.add_argument("--model", required=True)
    parser.add_argument("--format", choices=get_args(Provider), default="openai")
    parser.add_argument("--root", default=".", help="the project's folder")
    parser.add_argument("--max-tokens", type=int, default=12_000, help="room for the history")
    options = parser.parse_args()
    llm = open_sdk(options.format)
    async with connect(options.root) as toolgist:
        answer = await run_agent(
            options.task,
            llm,
            options.model,
            toolgist,
            format=options.format,
            max_tokens=options.max_tokens,
        )
    print(answer)


if __name__ == "__main__":
    try:
        asyncio.run(main())
    except Exception as error:  # Each SDK has its own, and a traceback would hide the message.
        sys.exit(f"agent: {error}")
