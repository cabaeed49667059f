"""Starts a process in a sandbox: bubblewrap's where that works, and otherwise Landlock's."""

import concurrent.futures
import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from toolgist.system import landlock
from toolgist.system.launch import Launch, Sandbox, SandboxError

__all__ = ["start_confined"]

T = TypeVar("T")

_ISOLATED = ["--unshare-user-try", "--unshare-ipc", "--cap-drop", "ALL"]
_SYSTEM = ["--ro-bind", "/", "/", "--dev", "/dev"]
_NEEDED_IN_RUN = ("/run/current-system", "/run/systemd/resolve", "/run/resolvconf")
"""The rest of /run is hidden, since Docker and systemd would act for a command through it."""


def start_confined(launch: Launch, sandbox: Sandbox, start: Callable[[Sequence[str]], T]) -> T:
    """`start` spawns the program and arguments that it is given."""
    if sys.platform != "linux":
        raise SandboxError("toolgist has a sandbox only on Linux")
    if bubblewrap := _bubblewrap(sandbox.writable):
        argv = [bubblewrap, *_options(sandbox), "--chdir", str(launch.cwd), "--"]
        if launch.stdin == "terminal":
            # Ctrl-C reaches bubblewrap too, which would end and leave its program behind.
            argv = ["/usr/bin/env", "--ignore-signal=INT,QUIT,TSTP", *argv]
            argv += ["/usr/bin/env", "--default-signal=INT,QUIT,TSTP"]
        return start([*argv, *launch.argv])
    if not landlock.is_available():
        raise SandboxError(
            "bubblewrap is not installed or may not make namespaces, and Landlock needs"
            " Linux 6.2 or later, on x86-64 or ARM64"
        )
    for path in sandbox.protected:
        if _root_of(path, sandbox):
            raise SandboxError(f"{path} is in a writable root; install bubblewrap to protect it")

    def restrict_and_start() -> T:
        landlock.restrict_thread(sandbox)
        return start(launch.argv)

    # A thread's restrictions can never be lifted.
    with concurrent.futures.ThreadPoolExecutor(1) as thread:
        return thread.submit(restrict_and_start).result()


@functools.lru_cache(maxsize=4)
def _bubblewrap(writable: tuple[Path, ...]) -> str | None:
    """Never from a folder that a confined command could have put its own program in."""
    folders = [Path(folder).resolve() for folder in os.get_exec_path() if os.path.isabs(folder)]
    trusted = [str(one) for one in folders if not any(map(one.is_relative_to, writable))]
    program = shutil.which("bwrap", path=os.pathsep.join(trusted))
    if program is None:
        return None
    trial = [program, *_ISOLATED, *_SYSTEM, "--unshare-net", "/bin/sh", "-c", ":"]
    ran = subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True)
    return None if ran.returncode else program


def _options(sandbox: Sandbox) -> list[str]:
    options = [*_ISOLATED, *_SYSTEM, "--tmpfs", "/run"]
    if not sandbox.network:
        options.append("--unshare-net")
    mounts = [("--ro-bind-try", Path(path)) for path in _NEEDED_IN_RUN]
    mounts += [("--bind-try", folder) for folder in sandbox.writable]
    exposed = {path: root for path in sandbox.protected if (root := _root_of(path, sandbox))}
    for path, root in exposed.items():
        if not path.exists():  # Else a command could make it, and fill it.
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A mount point cannot be renamed, so nothing can be put in a protected folder's place.
        mounts += [("--bind", one) for one in reversed(path.parents) if root in one.parents]
    mounts += [("--ro-bind", path) for path in exposed]
    options += [word for kind, path in mounts for word in (kind, str(path), str(path))]
    return [*options, "--remount-ro", "/run"]


def _root_of(path: Path, sandbox: Sandbox) -> Path | None:
    """The outermost writable folder that holds `path`, or that lies within it."""
    related = (one for one in sandbox.writable if path.is_relative_to(one) or path in one.parents)
    return min(related, key=lambda folder: len(folder.parts), default=None)
