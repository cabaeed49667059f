"""Shells that last from call to call, by name."""

import contextlib
import os
import shlex
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from toolgist.core.errors import ToolError
from toolgist.core.secrets import Secrets
from toolgist.core.tool import Context
from toolgist.system.launch import Launch, Sandbox
from toolgist.system.members import Member, last_pid, pids_after
from toolgist.system.processes import ProcessGroup, open_named_pipe, readable
from toolgist.text.secrets import environment_secrets
from toolgist.tools.shell.launcher import TERM_SECONDS, Launcher, end_groups
from toolgist.tools.shell.process import Process, is_bash, the_shell, with_stage_report

__all__ = ["MAX_SESSIONS", "Session", "SessionCall", "Sessions"]

MAX_SESSIONS = 16
_READ_BYTES = 1 << 16
_POLL_SECONDS = 0.05

# The shell reads the last exit code, a named pipe's path and a command. It runs the command with
# that pipe as its output, and reports on its own. Under `set -e`, `builtin eval ... &&` ends the
# shell only for a failure within the command; a plain `eval` would end it for any status, or never.
_LOOP = (
    'exec 97>&1 98<&0 </dev/null >/dev/null 2>&1; . "$TOOLGIST_HELPERS" || exit;'
    " unset TOOLGIST_HELPERS;"
    " while __toolgist_codes=; IFS= TMOUT= builtin read -rd '' -u98 __toolgist_last &&"
    " IFS= TMOUT= builtin read -rd '' -u98 __toolgist_pipe &&"
    " IFS= TMOUT= builtin read -rd '' -u98 __toolgist_command; do for __toolgist_once in 1; do"
    ' builtin export -n "${!__toolgist_@}"; __toolgist_return "$__toolgist_last" && :;'
    ' builtin eval -- "$__toolgist_command"'
    ' >>"$__toolgist_pipe" 2>&1 </dev/null 97>&- 98<&- && :; done;'
    ' __toolgist_ended "$?" >&97; done'
)
_HELPERS = str(Path(__file__).with_name("session.bash"))
# The options and traps are taken before a function or a subshell can change them. The trap on
# EXIT stays behind, since it would clean up after a session that is still there.
_WRITE_STATE = (
    "builtin shopt -p >|{path}; builtin set +o >>{path};"
    " builtin trap -p ERR DEBUG RETURN {{1..31}} >>{path};"
    ' (builtin trap - ERR DEBUG RETURN; __toolgist_state "$(<{path})" "$@" >|{path}) && :'
)
_LOST = "its variables, functions and background jobs"


class Sessions:
    def __init__(self) -> None:
        self._by_name: dict[str, Session] = {}
        self._lock = threading.Lock()

    def folder_of(self, name: str) -> Path | None:
        session = self._by_name.get(name)
        return session.folder if session else None

    def take(self, name: str, context: Context, seconds: float) -> "Session":
        """Waits for its turn, which the session's next `SessionCall` gives up at its end."""
        with self._lock:
            if name not in self._by_name:
                self._make_room()
                self._by_name[name] = Session(name, context.roots.main)
            session = self._by_name[name]
        deadline = min(time.monotonic() + seconds, context.reply_by)
        while not session.turn.acquire(timeout=_POLL_SECONDS):
            context.cancellation.check()
            if time.monotonic() > deadline:
                raise ToolError(f"not run: session {name!r} is still busy with an earlier command")
        return session

    def close(self) -> None:
        for session in list(self._by_name.values()):
            if session.turn.acquire(blocking=False):
                session.end("")
                session.turn.release()

    def _make_room(self) -> None:
        if len(self._by_name) < MAX_SESSIONS:
            return
        for name, session in self._by_name.items():
            if session.shell is None and not session.turn.locked():
                del self._by_name[name]
                return
        names = ", ".join(self._by_name)
        raise ToolError(f"there are already {MAX_SESSIONS} sessions ({names}); `exit` ends one")


class Session:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.folder = folder
        self.turn = threading.Lock()
        self.shell: ProcessGroup | None = None
        self.last_code = 0
        """What `$?` is to the next command."""
        self.jobs: set[int] = set()
        """The processes that earlier commands left running."""
        self._launcher: Launcher | None = None
        self._sandbox: Sandbox | None = None
        self._why_lost = ""

    def open(self, context: Context) -> tuple[ProcessGroup, list[str]]:
        """Its shell, and if that had to be started again a note that says so."""
        self._launcher = context.shared.get(Launcher)
        sandbox = self._launcher.sandbox(context)
        if self.shell and sandbox != self._sandbox:
            self.end("the sandbox has changed")
        if self.shell and self.shell.wait(0) is not None:
            self.end("its shell had ended")
        if self.shell:
            return self.shell, []
        if not is_bash(the_shell()):
            raise ToolError("`session` needs bash, which is not on PATH")
        if not self.folder.is_dir():
            self.folder = context.roots.main
        launch = Launch(
            [the_shell(), "-c", _LOOP], self.folder, {"TOOLGIST_HELPERS": _HELPERS}, "pipe"
        )
        self.shell, self._sandbox = self._launcher.start(launch, context), sandbox
        why, self._why_lost = self._why_lost, ""
        note = f"session {self.name!r} started afresh in {self.folder}, as {why}: {_LOST} were lost"
        return self.shell, [note] if why else []

    def end(self, why: str) -> None:
        if (shell := self.shell) and self._launcher:
            self.shell, self._why_lost, self.last_code = None, why, 0
            end_groups(lambda: [shell] if shell.has_members() else [])
            shell.wait(_POLL_SECONDS)
            self._launcher.forget(shell)
            shell.close()

    def state(self, context: Context, cwd: Path | None) -> tuple[Path, list[str]]:
        """Writes a script that makes another shell its copy, in `cwd` if given; with any notes."""
        try:
            folder = context.shared.get(Launcher).temporary_folder()
        except BaseException:
            self.turn.release()
            raise
        path = folder / f"state-{os.urandom(6).hex()}"
        last_code = self.last_code
        call = SessionCall(self, _WRITE_STATE.format(path=shlex.quote(str(path))), None, context)
        try:
            while call.wait(0) is None:
                context.cancellation.check()
                call.read(_POLL_SECONDS)
            self.last_code = last_code
        finally:
            call.finish()
            call.close()
        if not (path.is_file() and path.read_bytes().endswith(b"\nbuiltin true\n")):
            path.unlink(missing_ok=True)
            raise ToolError(
                f"not run: session {self.name!r} could not be copied; is its folder gone?"
            )
        with path.open("ab") as script:
            script.write(
                os.fsencode(f"{_move_to(cwd)}builtin export -n __toolgist_last={last_code}\n")
            )
        return path, call.notes


class SessionCall(Process):
    """One command in a session.

    Its output has a pipe of its own, so what an earlier call's child prints never gets into it.
    """

    def __init__(self, session: Session, command: str, cwd: Path | None, context: Context) -> None:
        self._session = session
        self._report = b""
        self._has_survived = False
        self._code: int | None = None
        self._stages: list[int] = []
        self._descriptors: list[int] = []
        self._children: set[int] = set()
        self._context = context
        self._last_pid = last_pid()
        try:
            shell, self.notes = session.open(context)
            super().__init__(shell)
            folder = context.shared.get(Launcher).temporary_folder()
            self._path = f"{folder}/output-{os.urandom(6).hex()}"
            # Until the shell has opened the pipe, a writer of our own keeps it from seeming ended.
            self._descriptors = open_named_pipe(self._path)
            text = _move_to(cwd) + with_stage_report(command)
            request = os.fsencode(f"{session.last_code}\0{self._path}\0{text}\0")
            self.group.write(request, context.cancellation.check)
        except BaseException:
            session.end("a command could not be sent to it")
            session.turn.release()
            self.close()
            raise
        self._is_listening = True

    def read(self, seconds: float) -> bytes | None:
        # It is read unasked, since not every system announces the end of a named pipe.
        pipe = self._descriptors[0]
        with contextlib.suppress(BlockingIOError):
            return os.read(pipe, _READ_BYTES)
        readable([pipe, self.group.descriptor] if self._is_listening else [pipe], seconds)
        self.wait(0)
        return None

    def wait(self, seconds: float) -> int | None:
        if self._code is None and self._is_listening:
            self._report += self.group.read(seconds) or b""
            if self._report.endswith(b"\0\0"):
                self._take_report()
            else:
                self._code = self.group.wait(0)
            if self._code is not None:
                self._stop_listening()
        return self._code

    def has_members(self) -> bool:
        if self._is_listening:
            return self.group.has_members()
        if self._children and not self.group.members(self._children):
            self._children = set()
        return bool(self._children)

    def stop_children(self) -> bool:
        """Leaves the session, and what its other commands started."""
        if not self.has_members():
            return False
        self._children = _with_descendants(self._children, self.group.members())
        self.group.terminate(self._children)
        deadline = time.monotonic() + TERM_SECONDS
        while self.has_members() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        self.group.kill(_with_descendants(self._children, self.group.members()))
        return True

    def kill(self) -> None:
        self._stop_listening()
        self._has_survived = False
        self.group.kill()

    def finish(self) -> tuple[list[int], list[str]]:
        self._stop_listening()
        notes = []
        if not self._has_survived:
            self._session.end("its last command ended it or was stopped")
            notes.append(f"session {self._session.name!r} has ended, with {_LOST}")
        with contextlib.suppress(OSError):
            os.unlink(self._path)
        self._session.turn.release()
        return self._stages, notes

    def close(self) -> None:
        while self._descriptors:
            os.close(self._descriptors.pop())

    def _take_report(self) -> None:
        report = dict(entry.split("=", 1) for entry in os.fsdecode(self._report[:-2]).split("\0"))
        self._code, self._stages = int(report["?"]), list(map(int, report["|"].split()))
        self._has_survived, session = True, self._session
        session.last_code = self._code
        if os.path.isabs(report.get("PWD", "")):
            session.folder = Path(report["PWD"])
        self._context.shared.get(Secrets).remember(environment_secrets(report), loaded=True)
        # Without earlier jobs, only a process that began during this call can be left.
        found = self.group.members(None if session.jobs else pids_after(self._last_pid))
        # In a sandbox, the shell is not the first process.
        members = [one for one in found if one.pid not in (self.group.id, int(report["$"]))]
        earlier = _with_descendants(session.jobs, members)
        session.jobs = {member.pid for member in members}
        self._children = session.jobs - earlier

    def _stop_listening(self) -> None:
        if self._is_listening:
            self._is_listening = False
            os.close(self._descriptors.pop())


def _move_to(cwd: Path | None) -> str:
    return f"builtin cd -- {shlex.quote(str(cwd))} || exit; " if cwd else ""


def _with_descendants(pids: set[int], members: Sequence[Member]) -> set[int]:
    found = set(pids)
    while more := {one.pid for one in members if one.parent in found} - found:
        found |= more
    return found
