"""An endpoint on loopback, and models for it that play a script and reject as providers do."""

import contextlib
import itertools
import json
import operator
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec

from attrs import define, field, frozen

from tests.context.replies import reply, signature
from tests.context.rules import CHECKS, RejectedError, check_openai
from toolgist.text.tokens import token_counter

WINDOW_TOKENS = 16_384
DONE = "Done."
CACHE_READ, CACHE_WRITE = 0.1, 1.25
"""The prices of cached and of new input tokens, where an uncached one costs 1."""

count_exactly = token_counter("o200k_base" if find_spec("rs_bpe") else None)
"""The estimate stands in where the tokenizer cannot be installed."""


@frozen
class Step:
    tool: str
    arguments: dict | str
    needs: str = ""
    """What the result must hold for the next step to follow from it."""


@define
class Model:
    """Where a result lacks what is needed, it spends a turn on `read_output`, as a model would."""

    script: list[Step]
    window: int = WINDOW_TOKENS
    results: list[list[str]] = field(factory=list)
    """For each step so far, its result as first sent, and that of its recall if it had one."""
    largest_request: int = 0
    prefix_changes: int = 0
    """How many requests did not begin with the whole of the one before."""
    cost: float = 0
    """Of the input, where a request reads from the cache what it shares with the one before."""
    _previous: list[dict] = field(factory=list)

    @property
    def recalls(self):
        return sum(len(results) > 1 for results in self.results)

    def reply(self, request):
        choice = {"index": 0, "message": self._message(request), "finish_reason": "stop"}
        return {"object": "chat.completion", "choices": [choice]}

    def _message(self, request):
        messages = request["messages"]
        check_openai(messages, request["tools"])
        tokens = _tokens(request["tools"], messages)
        if tokens > self.window:
            raise RejectedError(f"context_length_exceeded: {tokens} tokens, over {self.window}")
        self.largest_request = max(self.largest_request, tokens)
        shared = sum(itertools.takewhile(bool, map(operator.eq, self._previous, messages)))
        cached = _tokens(request["tools"], messages[:shared]) if self._previous else 0
        self.cost += CACHE_READ * cached + CACHE_WRITE * (tokens - cached)
        self.prefix_changes += shared < len(self._previous)
        self._previous = messages
        if self.results:
            self.results[-1].append(messages[-1]["content"])
            if recall := self._recall():
                return _calling(recall, len(messages))
        if len(self.results) == len(self.script):
            return {"role": "assistant", "content": DONE}
        self.results.append([])
        return _calling(self.script[len(self.results) - 1], len(messages))

    def _recall(self):
        step, results = self.script[len(self.results) - 1], self.results[-1]
        if step.needs in results[-1]:
            return None
        named = re.search(r'read_output\(id="(\w+)"', results[0])
        if len(results) > 1 or not named:
            raise RejectedError(f"{step} did not get what it needs: {results}")
        pattern = re.sub(r"[^\w ]", r"\\\g<0>", step.needs)
        return Step("read_output", {"id": named[1], "pattern": pattern})


@define
class Reasoner:
    """Runs one command in its provider's format, and insists on getting its reasoning back."""

    provider: str
    requests: int = 0

    def reply(self, request):
        sent = request.get("messages") or request.get("input") or request["contents"]
        CHECKS[self.provider](sent, request["tools"])
        self.requests += 1
        if self.requests == 1:
            return reply(self.provider, "a", "", [("bash", {"command": "seq 9999; exit 3"})])
        if lacking := [it for it in (signature("a"), "exit code 3") if it not in json.dumps(sent)]:
            raise RejectedError(f"the request lacks {lacking}")
        return reply(self.provider, "b", DONE)


def _calling(step, number):
    text = step.arguments if isinstance(step.arguments, str) else json.dumps(step.arguments)
    function = {"name": step.tool, "arguments": text}
    call = {"id": f"call_{number:024}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


@contextlib.contextmanager
def serve(model):
    """Gives the endpoint's base URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                status, body = 200, model.reply(request)
            except RejectedError as error:
                status, body = 400, {"error": {"message": str(error)}}
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


def _tokens(tools, messages):
    """The tools as their JSON, and each message as its texts and four tokens of framing."""
    texts = [json.dumps(tools, separators=(",", ":"))]
    for message in messages:
        texts.append(message["content"] or "")
        for call in message.get("tool_calls", ()):
            texts += call["function"].values()
    return sum(map(count_exactly, texts)) + 4 * len(messages)
