"""One command as a process: a shell of its own, and the interface that a session's call shares."""

import contextlib
import os
import re
import shlex
from abc import ABC, abstractmethod
from pathlib import Path

from toolgist.core.errors import ToolError
from toolgist.core.tool import Context
from toolgist.system.launch import Launch
from toolgist.system.processes import ProcessGroup
from toolgist.system.programs import NO_SHELL, SHELL_KEEPS_ARGUMENTS, shell_path
from toolgist.tools.shell.launcher import Launcher, end_groups

__all__ = ["OwnShell", "Process", "is_bash", "the_shell", "with_stage_report"]

_IS_COMPOUND = re.compile(r"[|&;<>()`\n]")
_PIPE = re.compile(r"(?<!\|)\|(?!\|)")
_UNFINISHED = re.compile(r"(?:[|\\]|&&)\s*\Z")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<(?!<)-?[ \t]*\\?["']?([^\s"';&|<>()]*)""")
_KEEP_STAGES = '\n{ __toolgist_stages "$?" "${PIPESTATUS[@]}" && :; } 2>/dev/null'
_WRITE_STAGES = (
    "__toolgist_stages() { case ${*:2} in *[1-9]*) builtin printf '%s ' \"${@:2}\""
    ' >|"$__toolgist_report";; esac; return "$1"; }; __toolgist_report=$TOOLGIST_REPORT; '
)
# A shell that is not passed our variables, as WSL's is not, must fail rather than do nothing.
_EVALUATE = 'eval "unset TOOLGIST_COMMAND TOOLGIST_REPORT; ${TOOLGIST_COMMAND?}"'
_EVALUATE_IN_COPY = (
    '__toolgist_command=$TOOLGIST_COMMAND; { eval "$TOOLGIST_RESTORE";'
    ' __toolgist_return "$__toolgist_last" && :;'
    ' builtin eval -- "$__toolgist_command" 2>&97 97>&- && :; } 97>&2 2>/dev/null'
)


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
        self,
        command: str,
        cwd: Path,
        context: Context,
        *,
        terminal: bool = False,
        state: Path | None = None,
    ) -> None:
        """`state` is a script that makes it the copy of a session, and is removed at its end."""
        self._launcher = launcher = context.shared.get(Launcher)
        self._report: Path | None = None
        self._state, self.cwd = state, cwd
        shell, script, env = the_shell(), command, {}
        # A shell that stays shows its arguments to `pgrep -f` and `pkill -f`, which would then
        # find the command's own text.
        if state or _IS_COMPOUND.search(command) or not SHELL_KEEPS_ARGUMENTS:
            text = with_stage_report(command) if is_bash(shell) else command
            script, env = _EVALUATE, {"TOOLGIST_COMMAND": text}
            if state:
                then = launcher.for_terminal() if terminal else ""
                env["TOOLGIST_RESTORE"] = f"builtin . {shlex.quote(str(state))} || exit; {then}"
                script = _EVALUATE_IN_COPY
            if text != command:
                self._report = launcher.temporary_folder() / f"stages-{os.urandom(6).hex()}"
                script, env["TOOLGIST_REPORT"] = _WRITE_STAGES + script, self._report.as_posix()
        launch = Launch([shell, "-c", "--", script], cwd, env, "terminal" if terminal else "empty")
        super().__init__(launcher.start(launch, context))

    def finish(self) -> tuple[list[int], list[str]]:
        if self._state:
            self._state.unlink(missing_ok=True)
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
        self._launcher.forget(self.group)


def the_shell() -> str:
    if (shell := shell_path()) is None:
        raise ToolError(NO_SHELL)
    return shell


def is_bash(shell: str) -> bool:
    return Path(shell).stem.lower() == "bash"


def with_stage_report(command: str) -> str:
    """Adds a last line that gives `__toolgist_stages` the exit codes, if there is a pipeline.

    A command that is not complete stays as it is, since the line would become a part of it.
    """
    if not _PIPE.search(command) or _UNFINISHED.search(command[-200:]):
        return command
    lines = {line.lstrip("\t") for line in command.split("\n")}
    is_closed = all(word and word in lines for word in _HERE_DOCUMENT.findall(command))
    return command + _KEEP_STAGES if is_closed else command
