"""Shells that last from call to call, by name."""

import contextlib
import os
import shlex
import threading
import time
from pathlib import Path

from toolgist.core.errors import ToolError
from toolgist.core.tool import Context
from toolgist.system.launch import Launch, Sandbox
from toolgist.system.processes import ProcessGroup, open_named_pipe, readable
from toolgist.tools.shell.launcher import Launcher, end_groups
from toolgist.tools.shell.process import Process, is_bash, the_shell, with_stage_report

__all__ = ["MAX_SESSIONS", "Session", "SessionCall", "Sessions"]

MAX_SESSIONS = 16
_READ_BYTES = 1 << 16
_POLL_SECONDS = 0.05

# The shell reads a named pipe's path and a command, runs the command with that pipe as its
# output, and reports on its own. Reporting in the loop's condition survives a stray `continue`.
_LOOP = (
    "exec 97>&1 98<&0 </dev/null >/dev/null 2>&1;"
    ' __toolgist_stages() { __toolgist_codes=${*:2}; return "$1"; };'
    " while __toolgist_code=$?; [[ ! ${__toolgist_pipe-} ]] ||"
    ' builtin printf "%s\\0%s\\0%s\\0" "$__toolgist_code" "$__toolgist_codes" "$PWD" >&97;'
    " __toolgist_codes=; IFS= builtin read -rd '' -u98 __toolgist_pipe &&"
    " IFS= builtin read -rd '' -u98 __toolgist_command; do"
    ' builtin eval -- "$__toolgist_command" >>"$__toolgist_pipe" 2>&1 </dev/null 97>&- 98<&-; done'
)
_PRINT_STATE = (
    "(set +eux; IFS=$'\\n'; for n in $(compgen -v); do case $n in BASH*|COMP_*|DIRSTACK|EPOCH*|UID"
    "|EUID|FUNCNAME|GROUPS|HISTCMD|IFS|LINENO|PIPESTATUS|PPID|PWD|RANDOM|SRANDOM|SECONDS|SHELLOPTS"
    "|_|n|__toolgist*) ;; *) declare -p $n;; esac; done; unset -f __toolgist_stages; declare -f)"
    " 2>/dev/null"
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
        launch = Launch([the_shell(), "-c", _LOOP], self.folder, {}, "pipe")
        self.shell, self._sandbox = self._launcher.start(launch, context), sandbox
        why, self._why_lost = self._why_lost, ""
        note = f"session {self.name!r} started afresh in {self.folder}, as {why}: {_LOST} were lost"
        return self.shell, [note] if why else []

    def end(self, why: str) -> None:
        if (shell := self.shell) and self._launcher:
            self.shell, self._why_lost = None, why
            end_groups(lambda: [shell] if shell.has_members() else [])
            shell.wait(_POLL_SECONDS)
            self._launcher.groups.discard(shell)
            shell.close()

    def state(self, context: Context) -> tuple[str, list[str]]:
        """Shell code that gives another shell its variables and functions; and any notes."""
        call, printed = SessionCall(self, _PRINT_STATE, None, context), b""
        try:
            while (data := call.read(_POLL_SECONDS)) != b"":
                context.cancellation.check()
                printed += data or b""
        finally:
            call.finish()
            call.close()
        return os.fsdecode(printed), call.notes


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
        try:
            shell, self.notes = session.open(context)
            super().__init__(shell)
            folder = context.shared.get(Launcher).temporary_folder()
            self._path = f"{folder}/output-{os.urandom(6).hex()}"
            # Until the shell has opened the pipe, a writer of our own keeps it from seeming ended.
            self._descriptors = open_named_pipe(self._path)
            move = f"builtin cd -- {shlex.quote(str(cwd))} || exit; " if cwd else ""
            request = os.fsencode(f"{self._path}\0{move}{with_stage_report(command)}\0")
            self.group.write(request, context.cancellation.check)
        except BaseException:
            session.end("a command could not be sent to it")
            session.turn.release()
            self.close()
            raise
        self._is_listening = True

    def read(self, seconds: float) -> bytes | None:
        watched = [self._descriptors[0]]
        if self._is_listening:
            self.group.guard_if_slow()
            watched.append(self.group.descriptor)
        if self._descriptors[0] in readable(watched, seconds):
            with contextlib.suppress(BlockingIOError):
                return os.read(self._descriptors[0], _READ_BYTES)
        self.wait(0)
        return None

    def wait(self, seconds: float) -> int | None:
        if self._code is None and self._is_listening:
            self._report += self.group.read(seconds) or b""
            if self._report.count(b"\0") == 3:
                self._has_survived = True
                code, stages, folder, _ = self._report.split(b"\0")
                self._code, self._stages = int(code), list(map(int, stages.split()))
                self._session.folder = Path(os.fsdecode(folder))
            else:
                self._code = self.group.wait(0)
            if self._code is not None:
                self._stop_listening()
        return self._code

    def has_members(self) -> bool:
        """Children of a command that ended by itself are the session's jobs, and not its own."""
        return self._is_listening and self.group.has_members()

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

    def _stop_listening(self) -> None:
        if self._is_listening:
            self._is_listening = False
            os.close(self._descriptors.pop())
