"""Starts every process of the shell tools, and sees that none outlives the daemon."""

import errno
import os
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from toolgist.core.cancellation import CancelledError
from toolgist.core.errors import ToolError
from toolgist.core.tool import Context
from toolgist.system.folders import settings_file
from toolgist.system.launch import Launch, Sandbox, SandboxError
from toolgist.system.processes import ProcessGroup
from toolgist.system.shell import command_environment

__all__ = ["TERM_SECONDS", "Launcher", "end_groups"]

TERM_SECONDS = 1.5
"""From SIGTERM to SIGKILL."""
_POLL_SECONDS = 0.01


class Launcher:
    def __init__(self) -> None:
        self.groups: set[ProcessGroup] = set()
        self.passes_stdin = False
        """Set by `toolgist run`, whose standard input is meant for the command."""
        self._environment = command_environment()
        self._temporary: Path | None = None
        self._lock = threading.Lock()
        self._closed = False

    def temporary_folder(self) -> Path:
        """The daemon's own, which a sandboxed command may write to."""
        with self._lock:
            if self._temporary is None or not self._temporary.is_dir():
                import tempfile  # Slow to import, and most commands need no folder.

                self._temporary = Path(tempfile.mkdtemp(prefix="toolgist-")).resolve()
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
        is_terminal = launch.stdin == "terminal"
        usual = command_environment(terminal=True) if is_terminal else self._environment
        env = {**usual, **launch.env} if launch.env else usual
        if sandbox := self.sandbox(context):
            env = {**env, **dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(sandbox.writable[-1]))}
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
        return group

    def close(self) -> None:
        """Stops what commands left behind them, and any command that is still running."""
        self._closed = True
        end_groups(lambda: list(self.groups))
        if self._temporary:
            import shutil

            shutil.rmtree(self._temporary, ignore_errors=True)


def end_groups(groups: Callable[[], Sequence[ProcessGroup]]) -> None:
    """`groups` is asked again at each step: the id of one that has emptied may be reused."""
    for group in groups():
        group.terminate()
    deadline = time.monotonic() + TERM_SECONDS
    while any(group.has_members() for group in groups()) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    for group in groups():
        group.kill()
