"""Starts a process in a sandbox: bubblewrap's where that works, and otherwise Landlock's."""

import concurrent.futures
import contextlib
import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from toolgist.system import landlock
from toolgist.system.launch import Launch, Sandbox, SandboxError

__all__ = ["sandbox_means", "start_confined"]

T = TypeVar("T")

_ISOLATED = ["--unshare-user-try", "--unshare-ipc", "--cap-drop", "ALL"]
_SYSTEM = ["--ro-bind", "/", "/", "--dev", "/dev"]
_RUN = Path("/run")
_NEEDED_IN_RUN = ("/run/current-system", "/run/systemd/resolve", "/run/resolvconf")
"""The rest of /run is hidden, since Docker and systemd would act for a command through it."""
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_NO_LANDLOCK = "Landlock needs Linux 6.2 or later, on x86-64 or ARM64"


class _Bubblewrap(NamedTuple):
    program: str | None = None
    problem: str = ""
    """Why it cannot be used, and the cure."""


def sandbox_means(writable: tuple[Path, ...] = ()) -> tuple[str | None, str]:
    """Names what would confine a command, if anything, and says why it is not bubblewrap."""
    if sys.platform != "linux":
        return None, "toolgist has a sandbox only on Linux"
    program, problem = _bubblewrap(writable)
    if program:
        return "bubblewrap", ""
    return (
        ("Landlock", problem) if landlock.is_available() else (None, f"{problem}. {_NO_LANDLOCK}")
    )


def start_confined(launch: Launch, sandbox: Sandbox, start: Callable[[Sequence[str]], T]) -> T:
    """`start` spawns the program and arguments that it is given."""
    means, problem = sandbox_means(sandbox.writable)
    if means is None:
        raise SandboxError(problem)
    if bubblewrap := _bubblewrap(sandbox.writable).program:
        options = _options(sandbox, os.get_exec_path(launch.env))
        argv = [bubblewrap, *options, "--chdir", str(launch.cwd), "--"]
        if launch.stdin == "terminal":
            # Ctrl-C reaches bubblewrap too, which would end and leave its program behind.
            argv = ["/usr/bin/env", "--ignore-signal=INT,QUIT,TSTP", *argv]
            argv += ["/usr/bin/env", "--default-signal=INT,QUIT,TSTP"]
        return start([*argv, *launch.argv])
    for path in sandbox.protected:
        if _root_of(path, sandbox):
            raise SandboxError(
                f"{path} is in a writable root, where only bubblewrap can protect it, and {problem}"
            )

    def restrict_and_start() -> T:
        landlock.restrict_thread(sandbox)
        return start(launch.argv)

    # A thread's restrictions can never be lifted.
    with concurrent.futures.ThreadPoolExecutor(1) as thread:
        return thread.submit(restrict_and_start).result()


@functools.lru_cache(maxsize=4)
def _bubblewrap(writable: tuple[Path, ...]) -> _Bubblewrap:
    """It is never taken from a folder where a confined command could have put its own."""
    folders = [Path(folder).resolve() for folder in os.get_exec_path() if os.path.isabs(folder)]
    trusted = [str(one) for one in folders if not any(map(one.is_relative_to, writable))]
    program = shutil.which("bwrap", path=os.pathsep.join(trusted))
    if program is None:
        return _Bubblewrap(problem="bubblewrap is not installed: install bubblewrap")
    trial = [program, *_ISOLATED, *_SYSTEM, "--unshare-net", "/bin/sh", "-c", ":"]
    ran = subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True)
    if not ran.returncode:
        return _Bubblewrap(program)
    said = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    problem = f"{program} may not make namespaces here ({said})"
    with contextlib.suppress(OSError):
        if _APPARMOR.read_text().strip() == "1":
            problem += f". AppArmor forbids it: give {program} a profile with the rule `userns`"
    return _Bubblewrap(problem=problem)


def _options(sandbox: Sandbox, program_folders: Sequence[str]) -> list[str]:
    options = [*_ISOLATED, *_SYSTEM, "--tmpfs", str(_RUN)]
    if not sandbox.network:
        options.append("--unshare-net")
    kept = dict(way for folder in program_folders for way in _ways_through_run(Path(folder)))
    options += [word for path, way in kept.items() for word in (*way, str(path))]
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
    return [*options, "--remount-ro", str(_RUN)]


def _ways_through_run(folder: Path) -> Iterator[tuple[Path, tuple[str, str]]]:
    """Brings back a folder of `PATH`, as fnm keeps in /run/user. A link stays a link."""
    is_there = any(map(folder.is_relative_to, _NEEDED_IN_RUN))
    if _RUN not in folder.parents or is_there or not os.path.isdir(folder):
        return
    link = next(filter(os.path.islink, (*reversed(folder.parents), folder)), None)
    if link:
        yield link, ("--symlink", os.path.realpath(link))
        yield from _ways_through_run(folder.resolve())
    else:
        yield folder, ("--ro-bind", str(folder))


def _root_of(path: Path, sandbox: Sandbox) -> Path | None:
    """The outermost writable folder that holds `path`, or that lies within it."""
    related = (one for one in sandbox.writable if path.is_relative_to(one) or path in one.parents)
    return min(related, key=lambda folder: len(folder.parts), default=None)
