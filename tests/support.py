"""Ways to drive the product from a test: an engine in process, or the daemon over raw stdio."""

import contextlib
import itertools
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from unittest import SkipTest

from toolgist.engine import Engine
from toolgist.settings import Settings
from toolgist.settings.layers import apply_layer
from toolgist_protocol import ExecuteToolParams, FormatResultParams, ReadOutputParams

TOOLGIST = [sys.executable, "-m", "toolgist"]
PATIENCE_SECONDS = 60


def make_engine(root, state, editor=None, **settings):
    """`settings` are spelled as a client sends them."""
    problems = []
    engine = Engine(apply_layer(Settings(), settings, problems), [root], state)
    engine.editor = editor or engine.editor
    assert not problems
    return engine


def execute(engine, tool, /, *, max_chars=None, mode=None, **arguments):
    params = ExecuteToolParams(tool=tool, arguments=arguments, max_chars=max_chars, mode=mode)
    return engine.execute(params)


def format_output(engine, output, command=None, *, tool="bash", **params):
    arguments = {"command": command} if command else None
    return engine.format(
        FormatResultParams(tool=tool, output=output, arguments=arguments, **params)
    )


def full_output(engine, result_id, *, ansi=True):
    pages, offset, column = [], 1, 1
    while offset:
        params = ReadOutputParams(id=result_id, offset=offset, column=column, ansi=ansi)
        page = engine.results.read(params)
        pages.append(page.text)
        offset, column = page.next_offset, page.next_column
    return "".join(pages)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def is_running(pid):
    if sys.platform == "win32":
        raise SkipTest("the process ids of Git's bash are not those of Windows")
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def frame(body):
    body = body if isinstance(body, bytes) else json.dumps({"jsonrpc": "2.0", **body}).encode()
    return b"Content-Length: %d\r\n\r\n" % len(body) + body


class RpcError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class Daemon:
    """`toolgist serve` as a child. Unlike pytest-lsp's client, it can send anything at all."""

    def __init__(self, root, state, *, settings=None, capabilities=None, start=True, **popen):
        self.root = Path(root)
        environment = {**os.environ, "TOOLGIST_STATE_DIR": str(state), **popen.pop("env", {})}
        self.process = subprocess.Popen(
            popen.pop("command", [*TOOLGIST, "serve"]),
            cwd=root,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            **popen,
        )
        self.received = []
        """Notifications and requests from the daemon."""
        self.answers = {}
        """For each method that the daemon may ask, a function from its params to the result."""
        self.reading = threading.Event()
        self.reading.set()
        self._replies = {}
        self._ids = itertools.count(1)
        self._ended = False
        self._changed = threading.Condition()
        self._writing = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()
        if start:
            self.initialize(settings, capabilities)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.reading.set()
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()

    def initialize(self, settings=None, capabilities=None):
        self.capabilities = self.request(
            "initialize",
            processId=None,
            rootUri=self.root.as_uri(),
            capabilities=capabilities or {},
            initializationOptions=settings,
        )["capabilities"]
        self.notify("initialized")

    def write(self, data):
        with self._writing:
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def notify(self, method, /, **params):
        self.write(frame({"method": method, "params": params}))

    def send(self, method, /, **params):
        request_id = next(self._ids)
        self.write(frame({"id": request_id, "method": method, "params": params}))
        return request_id

    def reply(self, request_id):
        """The result of a request that was sent; an error is raised as `RpcError`."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._replies.get(request_id) or self._ended, PATIENCE_SECONDS
            )
            if not self._replies.get(request_id):
                raise EOFError(f"no reply to {request_id}")
            message = self._replies[request_id].pop(0)
            if not self._replies[request_id]:
                del self._replies[request_id]
        if "error" in message:
            raise RpcError(message["error"])
        return message["result"]

    def request(self, method, /, **params):
        return self.reply(self.send(method, **params))

    def tool(self, tool, /, **arguments):
        return self.request("executeTool", tool=tool, arguments=arguments)

    def sent(self, method):
        """The params of each such message from the daemon so far."""
        return [message.get("params") for message in self.received if message["method"] == method]

    @property
    def unclaimed_replies(self):
        return dict(self._replies)

    def _listen(self):
        with self.process.stdout as stream:
            while self.reading.wait() and (header := stream.readline()):
                length = int(header.removeprefix(b"Content-Length:"))
                while stream.readline().strip():
                    pass
                if len(body := stream.read(length)) == length:
                    self._take(json.loads(body))
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _take(self, message):
        if "method" not in message:
            with self._changed:
                self._replies.setdefault(message["id"], []).append(message)
                self._changed.notify_all()
            return
        self.received.append(message)
        if "id" in message:
            answer = self.answers.get(message["method"], lambda _: None)
            with contextlib.suppress(OSError, ValueError):
                self.write(frame({"id": message["id"], "result": answer(message.get("params"))}))
