"""Each parser as a function of bytes that raises when a promise is broken."""

import functools
import logging
import re
import tempfile
from pathlib import Path

from tests.support import format_output, make_engine
from toolgist.catalog import CATALOG
from toolgist.lsp.codec import loads
from toolgist.lsp.transport import FrameError, frame, read_frames
from toolgist.text.decode import decode, decode_file
from toolgist.text.render import Renderer
from toolgist.text.secrets import Masker

COMMANDS = [
    "",
    "pytest",
    "make",
    "git diff",
    "git log",
    "git status",
    "grep -rn x",
    "ls -lR",
    "find .",
]
CALLS = [*(("bash", command) for command in COMMANDS), *((tool, "") for tool in CATALOG)]


def frames(data):
    stream = data + b"\r\n\r\n" * 2 + frame(b"[]") + frame(b"{}")
    chunks = (stream[start : start + 61] for start in range(0, len(stream), 61))
    bodies = list(read_frames(lambda: next(chunks, b""), max_bytes=4096))
    assert bodies[-1] == b"{}"
    for body in bodies:
        try:
            isinstance(body, FrameError) or loads(body)
        except ValueError:
            continue


def text(data):
    """Decoding, escape stripping and masking."""
    for encoding in ("cp1252", "shift_jis", "gb18030"):
        assert decode(data, encoding).count("\n") == data.count(b"\n")
        decode_file(data, encoding)
    for redraws in (True, False):
        shown = Renderer(for_model=True, redraws=redraws, masker=Masker()).render(data)
        assert shown.count("\n") == data.count(b"\n")
        assert not re.search("[\0\x1b\r\ud800-\udfff]", shown)


def summaries(data):
    """The first byte picks the tool, the command and the exit code."""
    choice, output = data[0] if data else 0, decode(data[1:], "cp1252")
    tool, command = CALLS[choice // 2 % len(CALLS)]
    result = format_output(
        _engine(), output, command, tool=tool, exit_code=choice % 2, max_chars=400
    )
    assert len(result.llm_content) <= 400 and result.inline.count("\n") <= 2
    assert not result.omitted or result.id in result.llm_content


TARGETS = {"frames": frames, "text": text, "summaries": summaries}


class _Raising(logging.Handler):
    """The fallback would otherwise hide a summarizer that raises."""

    def emit(self, record):
        if record.exc_info:
            raise record.exc_info[1]


@functools.cache
def _engine():
    logging.getLogger("toolgist").addHandler(_Raising())
    _engine.folder = tempfile.TemporaryDirectory(prefix="toolgist-fuzz-")
    return make_engine(Path(_engine.folder.name), Path(_engine.folder.name), maxStoreBytes=10**6)
