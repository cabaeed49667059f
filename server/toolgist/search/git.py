"""What Git keeps outside a working tree: more ignore rules, and the files that it tracks."""

import bisect
import functools
import os
import re
import subprocess

from toolgist.system.programs import find_program

__all__ = ["Repository", "is_repository", "read_file"]

_MAX_FILE_BYTES = 1 << 20
_GIT_SECONDS = 10
# A repository's own configuration must not make a search run a program.
_NO_PROGRAMS = ("-c", "core.fsmonitor=", "-c", "protocol.allow=never")


class Repository:
    """The one whose working tree is `top`. A folder that has none tracks nothing."""

    def __init__(self, top: str) -> None:
        self.top = top
        """Absolute, with forward slashes, and ending in one."""
        self._own = self._common = top + ".git"
        # In a submodule or a linked worktree, `.git` is a file that names the folder.
        if (link := read_file(self._own)).startswith(b"gitdir: "):
            self._own = os.path.join(top, os.fsdecode(link.removeprefix(b"gitdir: ").strip()))
            common = read_file(os.path.join(self._own, "commondir")).strip()
            self._common = os.path.join(self._own, os.fsdecode(common))
        self._config = read_file(os.path.join(self._common, "config"))
        self.ignores_case = bool(re.search(rb"(?im)^\s*ignorecase\s*=\s*true", self._config))

    def exclude_files(self) -> list[str]:
        """The user's file, then the repository's, which overrides it."""
        user_folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        configs = (
            os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig"),
            os.path.join(user_folder, "git", "config"),
            os.environ.get("GIT_CONFIG_GLOBAL", os.path.expanduser("~/.gitconfig")),
        )
        users = _configured(self.top, b"\0".join([*map(read_file, configs), self._config]))
        if users is None:
            users = os.path.join(user_folder, "git", "ignore")
        return [os.path.join(self.top, users), os.path.join(self._common, "info", "exclude")]

    def tracks(self, path: str) -> bool:
        """A folder, whose path ends in a slash, is tracked if anything in it is."""
        wanted = path[len(self.top) :].removesuffix("/") + "/"
        at = bisect.bisect_left(self._tracked, wanted)
        return at < len(self._tracked) and self._tracked[at].startswith(wanted)

    @functools.cached_property
    def _tracked(self) -> list[str]:
        try:
            index = os.stat(os.path.join(self._own, "index"))
        except OSError:
            return []
        return _tracked(self.top, (index.st_ino, index.st_mtime_ns, index.st_size))


def is_repository(folder: str | os.PathLike[str]) -> bool:
    """An empty `.git` folder, as a sandbox may leave behind, does not make one."""
    marker = os.path.join(folder, ".git")
    return os.path.isfile(marker) or os.path.lexists(os.path.join(marker, "HEAD"))


def read_file(path: str) -> bytes:
    """Nothing, if it is no regular file or cannot be read."""
    if not os.path.isfile(path):  # Opening a pipe would block.
        return b""
    try:
        with open(path, "rb") as file:
            return file.read(_MAX_FILE_BYTES)
    except OSError:
        return b""


@functools.lru_cache(maxsize=32)
def _configured(top: str, configs: bytes) -> str | None:
    """Git is asked, since only it follows includes, but not again until `configs` change."""
    if b"excludesfile" not in configs.lower() and b"[include" not in configs.lower():
        return None
    answer = _git(top, "config", "--path", "--get", "core.excludesFile")
    return answer and answer.rstrip("\r\n")


@functools.lru_cache(maxsize=32)
def _tracked(top: str, _index_version: object) -> list[str]:
    """Sorted, and each with a slash after it, so that one prefix test serves files and folders."""
    return sorted(path + "/" for path in (_git(top, "ls-files", "-z") or "").split("\0")[:-1])


def _git(top: str, *arguments: str) -> str | None:
    if (program := find_program("git")) is None:
        return None
    elsewhere = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")  # As set for a hook.
    environment = {name: value for name, value in os.environ.items() if name not in elsewhere}
    try:
        answer = subprocess.run(
            [program, *_NO_PROGRAMS, *arguments],
            cwd=top,
            env={**environment, "GIT_CEILING_DIRECTORIES": os.path.dirname(top.rstrip("/"))},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GIT_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return os.fsdecode(answer.stdout)
