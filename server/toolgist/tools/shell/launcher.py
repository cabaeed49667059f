"""Starts every process of the shell tools, and sees that none outlives the daemon."""

import errno
import os
import shlex
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from toolgist.core.cancellation import CancelledError
from toolgist.core.errors import ToolError
from toolgist.core.tool import Context
from toolgist.system.folders import settings_file
from toolgist.system.launch import Launch, Sandbox, SandboxError
from toolgist.system.orphan_guard import OrphanGuard
from toolgist.system.processes import ProcessGroup

__all__ = ["TERM_SECONDS", "Launcher", "end_groups"]

TERM_SECONDS = 1.5
"""From SIGTERM to SIGKILL."""
_POLL_SECONDS = 0.01
# An editor that exited with 0 would let a rebase or an empty commit message go ahead.
_NO_EDITOR = (
    'sh -c \'echo "no editor can be opened here: give the text in an option such as -m" >&2;'
    " exit 1' --"
)
_NO_PAGERS = dict.fromkeys(("PAGER", "GIT_PAGER", "MANPAGER", "GH_PAGER"), "cat")
# Python's newer prompt draws its whole line again at each key.
_ON_A_TERMINAL = {**_NO_PAGERS, "TERM": "xterm", "PYTHON_BASIC_REPL": "1"}
_UNATTENDED = {
    **_NO_PAGERS,
    **dict.fromkeys(("GIT_EDITOR", "GIT_SEQUENCE_EDITOR"), _NO_EDITOR),
    **dict.fromkeys(("EDITOR", "VISUAL"), "false"),
    "GIT_TERMINAL_PROMPT": "0",
}


class Launcher:
    def __init__(self) -> None:
        self.groups: set[ProcessGroup] = set()
        self.passes_stdin = False
        """Set by `toolgist run`, whose standard input is meant for the command."""
        # Python would otherwise hold its output back from a pipe, and lose it when it is stopped.
        self._environment = {"PYTHONUNBUFFERED": "1", **os.environ}
        self._temporary: Path | None = None
        self._guard = OrphanGuard()
        self._lock = threading.Lock()
        self._closed = False

    def temporary_folder(self) -> Path:
        """The daemon's own, which a sandboxed command may write to."""
        with self._lock:
            if self._closed:
                raise CancelledError
            if self._temporary is None or not self._temporary.is_dir():
                self._temporary = Path(tempfile.mkdtemp(prefix="toolgist-")).resolve()
                self._guard.watch_folder(str(self._temporary))
            return self._temporary

    def sandbox(self, context: Context) -> Sandbox | None:
        settings, roots = context.settings, context.roots
        if settings.sandbox == "off":
            return None
        writable = (*roots.folders, *roots.extra) if settings.sandbox == "workspace" else ()
        own = [context.store_folder, settings_file().parent]
        for link in (
            one for folder in own for one in (folder, *folder.parents) if one.is_symlink()
        ):
            if any(map(link.parent.resolve().is_relative_to, writable)):
                raise ToolError(
                    f"not run: the sandbox cannot keep {link} from being replaced, a link in a"
                    " root that leads to toolgist's own files"
                )
        protected = [path.resolve() for path in (*own, *filter(Path.is_symlink, [settings_file()]))]
        writable = (*writable, self.temporary_folder())
        return Sandbox(writable, tuple(protected), settings.sandbox_network)

    def start(self, launch: Launch, context: Context) -> ProcessGroup:
        """`launch.env` is added to the usual environment."""
        if self._closed:
            raise CancelledError
        own = _ON_A_TERMINAL if launch.stdin == "terminal" else _UNATTENDED
        env = {**self._environment, **own, **launch.env}
        if sandbox := self.sandbox(context):
            env |= dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(sandbox.writable[-1]))
        if self.passes_stdin and launch.stdin == "empty":
            launch = launch._replace(stdin="inherited")
        try:
            group = ProcessGroup(launch._replace(env=env, sandbox=sandbox))
        except SandboxError as error:
            mode = context.settings.sandbox
            raise ToolError(f'not run, as the setting sandbox is "{mode}": {error}') from None
        except OSError as error:
            advice = "; write it to a file and run that" if error.errno == errno.E2BIG else ""
            reason = error.strerror or os.strerror(error.errno or errno.EINVAL)
            raise ToolError(f"the command could not start: {reason}{advice}") from error
        self.groups.add(group)
        self._guard.watch(group.id)
        if self._closed:  # The daemon's end came while it started.
            group.kill()
        return group

    def forget(self, group: ProcessGroup) -> None:
        """Is called once it has no members, since its id may then go to another process."""
        self.groups.discard(group)
        self._guard.forget(group.id)

    def for_terminal(self) -> str:
        """Shell code that gives a session's copy a terminal's variables, but for changed ones."""
        wanted = {**self._environment, **_ON_A_TERMINAL}
        given = {"TERM": "dumb", **self._environment, **_UNATTENDED}  # bash's own default.
        code = ""
        for name in _UNATTENDED | _ON_A_TERMINAL:
            was = shlex.quote(given.get(name, ""))
            now = (
                f"export {name}={shlex.quote(wanted[name])}" if name in wanted else f"unset {name}"
            )
            code += f"[[ ${{{name}-}} != {was} ]] || builtin {now}; "
        return code

    def close(self) -> None:
        """Stops what commands left behind them, and any command that is still running."""
        self._closed = True
        end_groups(lambda: list(self.groups))
        if self._temporary:
            shutil.rmtree(self._temporary, ignore_errors=True)
        self._guard.close()


def end_groups(groups: Callable[[], Sequence[ProcessGroup]]) -> None:
    """`groups` is asked again at each step: the id of one that has emptied may be reused."""
    for group in groups():
        group.terminate()
    deadline = time.monotonic() + TERM_SECONDS
    while any(group.has_members() for group in groups()) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    for group in groups():
        group.kill()
