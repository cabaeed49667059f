"""Gemini CLI: an `AfterTool` hook, which gets the whole output."""

import json
import os
import re
import sys
import time
from collections.abc import Sequence

from toolgist.agents.adapter import summary_of
from toolgist.agents.agent import TIMEOUT_SECONDS, Agent, Setting, home
from toolgist.agents.result import Result

__all__ = ["AGENT"]

_OPENING, _CLOSING = "<untrusted_context>\nOutput: ", "\n</untrusted_context>"
_ENDING = (
    r"(?:\nExit Code: (\d+))?(?:\nSignal: (\d+))?(?:\nBackground PIDs: [\d, ]+)?"
    r"\nProcess Group PGID: \d+\Z"
)
_MAX_ENDING_CHARS = 4000
_SHOWN_CHARS = 39_900
_KEEP_SECONDS = 3600
_SYSTEM_FOLDERS = ("/etc/gemini-cli", "/Library/Application Support/GeminiCli")


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    tested_version = "0.72.0"
    recall_tool = "mcp_toolgist_read_output"
    max_summary_chars = 30_000
    internal_shape = "the text that it puts around a command's output"

    @property
    def folder(self) -> str:
        return f"{home('GEMINI_CLI_HOME', '')}/.gemini"

    def settings(self) -> list[Setting]:
        hook = {"name": "toolgist", "type": "command", "command": self.hook_line()}
        hooks = [{**hook, "timeout": TIMEOUT_SECONDS * 1000}]
        file, value = (
            f"{self.folder}/settings.json",
            {"matcher": "run_shell_command", "hooks": hooks},
        )
        mark = "toolgist/agents/start.py"
        return [Setting(file, ("hooks", "AfterTool"), value, mark=mark, is_item=True)]

    def recall_settings(self) -> list[Setting]:
        return [self.server_setting(f"{self.folder}/settings.json", "mcpServers", trust=True)]

    def obstacle(self) -> str | None:
        file = _file_against_reading(self.folder)
        return file and f"{file} does not allow read_file, by which its model gets a summary"

    def can_show_summary(self, workspace: str) -> bool:
        folders = (self.folder, f"{workspace}/.gemini", *_SYSTEM_FOLDERS)
        return not any(map(_file_against_reading, folders))

    def adapt(self, arguments: Sequence[str]) -> None:
        event = json.loads(sys.stdin.buffer.read())
        given, response = event["tool_input"], event["tool_response"]
        text, displayed = response["llmContent"], response.get("returnDisplay")
        if not (text.startswith(_OPENING) and text.endswith(_CLOSING)):
            return
        text = text[len(_OPENING) : -len(_CLOSING)]
        # The output may itself end with such a line as `Exit Code: 1`.
        known = len(displayed) if isinstance(displayed, str) and text.startswith(displayed) else 0
        ending = re.compile(_ENDING).search(text, max(known, len(text) - _MAX_ENDING_CHARS))
        if not ending:
            return
        output = text[: ending.start()]
        result = Result(
            given["command"],
            b"" if output == "(empty)" else output.encode(errors="replace"),
            workspace=event["cwd"],
            cwd=os.path.normpath(os.path.join(event["cwd"], given.get("dir_path") or "")),
            exit_code=int(ending[1] or 0) or (128 + int(ending[2]) if ending[2] else 0),
            shown_chars=_SHOWN_CHARS,
            intent=given.get("description"),
        )
        if summary := summary_of(self, result):
            # A hook's own text would count as an error, but it may name a call to make instead.
            file = _leave(event["transcript_path"], _OPENING + summary + ending[0] + _CLOSING)
            call = {"name": "read_file", "args": {"file_path": file}}
            reply = {"hookEventName": "AfterTool", "tailToolCallRequest": call}
            print(json.dumps({"hookSpecificOutput": reply}))


def _file_against_reading(folder: str) -> str | None:
    """A refused `read_file` would take the place of the result, which the model would then lack."""
    import contextlib
    import glob

    from toolgist.agents.documents import DocumentError, find, read_document

    for file in [f"{folder}/settings.json", *glob.glob(f"{glob.escape(folder)}/policies/*.toml")]:
        with contextlib.suppress(DocumentError, AttributeError, TypeError):
            data = read_document(file).data
            rules = [
                (rule.get("priority", 0), rule.get("decision") != "allow")
                for rule in data.get("rule", ())
                if _names_reading(rule.get("toolName", "*"))
                and not rule.keys() & {"argsPattern", "commandPrefix", "commandRegex", "mcpName"}
            ]
            core, excluded = find(data, ("tools", "core")), find(data, ("tools", "exclude"))
            is_left_out = core is not None and not _names_reading(core)
            if is_left_out or _names_reading(excluded or []) or (rules and max(rules)[1]):
                return file
    return None


def _names_reading(names: str | list[str]) -> bool:
    return not {"read_file", "ReadFileTool", "*"}.isdisjoint(
        [names] if isinstance(names, str) else names
    )


def _leave(transcript: str, text: str) -> str:
    """A file that `read_file` may read: in the project's temporary folder, which holds `chats/`."""
    import contextlib

    folder = transcript[: transcript.rindex("/chats/")] + "/toolgist"
    os.makedirs(folder, mode=0o700, exist_ok=True)
    for entry in os.scandir(folder):
        with contextlib.suppress(OSError):
            if (
                entry.name.startswith("gist-")
                and entry.stat().st_mtime < time.time() - _KEEP_SECONDS
            ):
                os.unlink(entry)
    with open(path := f"{folder}/gist-{os.urandom(6).hex()}.txt", "x", encoding="utf-8") as file:
        file.write(text)
    return path


AGENT = Gemini()
