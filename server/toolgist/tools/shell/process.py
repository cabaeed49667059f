"""One command as a process: a shell of its own, and the interface that a session's call shares."""

import contextlib
import os
import re
from abc import ABC, abstractmethod
from pathlib import Path

from toolgist.core.errors import ToolError
from toolgist.core.tool import Context
from toolgist.system.launch import Launch
from toolgist.system.processes import ProcessGroup
from toolgist.system.programs import SHELL_KEEPS_ARGUMENTS, shell_path
from toolgist.tools.shell.launcher import Launcher, end_groups

__all__ = ["OwnShell", "Process", "is_bash", "the_shell", "with_stage_report"]

_IS_COMPOUND = re.compile(r"[|&;<>()`\n]")
_PIPE = re.compile(r"(?<!\|)\|(?!\|)")
_UNFINISHED = re.compile(r"(?:[|\\]|&&)\s*\Z")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<(?!<)-?[ \t]*\\?["']?([^\s"';&|<>()]*)""")
_KEEP_STAGES = "\n{ __toolgist_stages $? ${PIPESTATUS[@]}; } 2>/dev/null"
_WRITE_STAGES = (
    "__toolgist_stages() { case ${*:2} in *[1-9]*) builtin printf '%s ' \"${@:2}\""
    ' >|"$__toolgist_report";; esac; return "$1"; }; __toolgist_report=$TOOLGIST_REPORT; '
)
_RESTORE = 'eval "$TOOLGIST_STATE" 2>/dev/null; '
_EVALUATE = 'eval "unset TOOLGIST_COMMAND TOOLGIST_REPORT TOOLGIST_STATE; $TOOLGIST_COMMAND"'


class Process(ABC):
    """`read`, `wait`, `has_members`, `terminate` and `kill` are those of a `ProcessGroup`."""

    def __init__(self, group: ProcessGroup) -> None:
        self.group = group

    def read(self, seconds: float) -> bytes | None:
        return self.group.read(seconds)

    def wait(self, seconds: float) -> int | None:
        return self.group.wait(seconds)

    def has_members(self) -> bool:
        return self.group.has_members()

    def terminate(self) -> None:
        self.group.terminate()

    def kill(self) -> None:
        self.group.kill()

    @abstractmethod
    def finish(self) -> tuple[list[int], list[str]]:
        """Gives the exit codes of the ended command's last pipeline, and any notes."""

    def stop_children(self) -> bool:
        """Ends the processes that outlived the command. Returns whether there were any."""
        return False

    def forget(self) -> None:  # noqa: B027
        """Is called once it has no members, since its id may then go to another process."""

    def close(self) -> None:
        self.group.close()


class OwnShell(Process):
    def __init__(
        self, command: str, cwd: Path, context: Context, *, terminal: bool = False, state: str = ""
    ) -> None:
        """`state` is shell code that brings back a session's variables and functions."""
        self._launcher = launcher = context.shared.get(Launcher)
        self._report: Path | None = None
        shell, script, env = the_shell(), command, {}
        # A shell that stays shows its arguments to `pgrep -f` and `pkill -f`, which would then
        # find the command's own text.
        if state or _IS_COMPOUND.search(command) or not SHELL_KEEPS_ARGUMENTS:
            text = with_stage_report(command) if is_bash(shell) else command
            script, env = _EVALUATE, {"TOOLGIST_COMMAND": text}
            if state:
                script, env["TOOLGIST_STATE"] = _RESTORE + script, state
            if text != command:
                self._report = launcher.temporary_folder() / f"stages-{os.urandom(6).hex()}"
                script, env["TOOLGIST_REPORT"] = _WRITE_STAGES + script, self._report.as_posix()
        launch = Launch([shell, "-c", "--", script], cwd, env, "terminal" if terminal else "empty")
        super().__init__(launcher.start(launch, context))

    def finish(self) -> tuple[list[int], list[str]]:
        if self._report and self._report.is_file():
            with contextlib.suppress(OSError, ValueError):
                codes = self._report.read_bytes().split()
                self._report.unlink()
                return list(map(int, codes)), []
        return [], []

    def stop_children(self) -> bool:
        live = self._launcher.groups
        had_children = self.group in live and self.group.has_members()
        end_groups(lambda: [self.group] if self.group in live else [])
        return had_children

    def forget(self) -> None:
        self._launcher.groups.discard(self.group)


def the_shell() -> str:
    if (shell := shell_path()) is None:
        raise ToolError("neither bash nor sh is on PATH")
    return shell


def is_bash(shell: str) -> bool:
    return Path(shell).stem == "bash"


def with_stage_report(command: str) -> str:
    """Adds a last line that gives `__toolgist_stages` the exit codes, if there is a pipeline.

    A command that is not complete stays as it is, since the line would become a part of it.
    """
    if not _PIPE.search(command) or _UNFINISHED.search(command[-200:]):
        return command
    lines = {line.lstrip("\t") for line in command.split("\n")}
    is_closed = all(word and word in lines for word in _HERE_DOCUMENT.findall(command))
    return command + _KEEP_STAGES if is_closed else command
