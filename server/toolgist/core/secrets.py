"""The secrets that a daemon has come across. What one call hides, every later call hides."""

import contextlib
import fnmatch
import functools
import itertools
import os
import re
import stat
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from toolgist.text.decode import WESTERN, byte_order_mark, decode, is_binary_file
from toolgist.text.patterns import Pattern, compile_pattern
from toolgist.text.purpose import steps_of
from toolgist.text.secrets import (
    AFTER,
    CONFIG_NAME,
    Masker,
    environment_secrets,
    file_secrets,
    is_secrets_file,
    is_settings_file,
    printed_secrets,
)
from toolgist.text.shell import commands_of

__all__ = ["Secrets"]

_REMEMBERED = 200
"""Each costs a pass over every text that is masked."""
_MAX_COMMAND_CHARS = 1 << 16
_MAX_WORDS, _MAX_FOLDERS, _MAX_FILES = 200, 8, 200
_MAX_FILE_BYTES = 1 << 18
_MAX_ENTRIES = 5000
_NOT_SURVEYED = (".git", ".venv", "venv", "node_modules", "target", "vendor", "__pycache__")

_WORDS = re.compile(r"[A-Za-z_.-]{,15}|.{,5}")
"""A value like `my-shop` may be the project's name too."""
_LONG_WORD = re.compile(r"[A-Za-z]{12,}")
_EXPANDED = re.compile(r"""(?:\$\{?|\bprintenv +|\b(?i:env|environ|getenv)\W{1,3})(\w+)""")
_SOURCES = re.compile(r"(?:^|[;&|\n(]|then )\s*(?:\.|source|export|eval) |\w=\"?(?:\$\(|`)")
"""A command that keeps what it reads in the shell's variables."""
_SHOWS_FILE = re.compile(r"""\b(?:cat|show) +["']?(?:\S*:)?([\w./~-]+)""")
_QUOTES_FILES = re.compile(r"\b(?:[efz]?grep|rg|ag|ack|diff|show|log|head|tail)\b")
_ROAMS = re.compile(
    r"grep\b.* -(?:\w*[rR]|-recursive)|\b(?:rg|ag|ack|git grep|xargs|-?exec)\b|\*|[\t\x1b]"
)
"""A command that reads files which it does not name. A terminal may have completed its words."""
_NO_NAMES = re.compile(r" -[a-z]*h|--no-filename")
# These are for RE2, since an output may be large.
_SECRET_SETTING = r"""(?i:pass(?:w|ph)|secret|token|api.?key)\w*(?:["']? ?[:=>]|["'<])"""
_SETTING = (
    r"(?i:pass(?:w|ph)|(?:pass|psk|pw|masterauth|_secret|_token)\b"
    r"|(?:secret|token|key|value|pwd)\w*\W{0,3}[:=>])|[A-Z]=\w{16}|\.env"
)
_FILE = (
    rf"[^\s:]*(?:{CONFIG_NAME}|\.(?:env(?:[._-][a-z.]+)?|pem|key|pgpass)"
    r"|rc|credentials|id_[a-z]+(?:25519)?)"
)
_LABEL = rf"^(?:{_FILE}(?::|-\d+-|- |$)|diff --git a/\S+ b/\S+|==> \S+)"
"""A line as grep names its file, or the heading that a diff or `head` gives to a file."""
_MAX_LABELS = 5000


class Secrets:
    """It is one of a daemon's `Shared` instances."""

    def __init__(self) -> None:
        self._environment = environment_secrets(os.environ)
        self._loaded: dict[str, None] = {}
        self._seen: dict[str, None] = {}
        self._lock = threading.Lock()

    def known(self) -> list[str]:
        """All but the daemon's own variables, which no stored result needs to hold."""
        with self._lock:
            return [*self._loaded, *self._seen]

    def masker(self, more: Iterable[str] = ()) -> Masker:
        return Masker([*self._environment, *self.known(), *more])

    def remember(self, values: Iterable[str], *, loaded: bool = False) -> None:
        """What a shell has `loaded` is kept apart, so that no search can crowd it out."""
        with self._lock:
            pool = self._loaded if loaded else self._seen
            for value in values:
                lead, after, word = value.rpartition(AFTER)
                if loaded and _LONG_WORD.fullmatch(word):  # Few programs have so long a name.
                    value, after = word, ""
                if re.search(r"\w", lead) if after else loaded or not _WORDS.fullmatch(value):
                    pool.pop(value, None)
                    pool[value] = None
            for oldest in list(pool)[:-_REMEMBERED]:
                del pool[oldest]

    def look_in(self, folder: Path) -> None:
        """Programs load a folder's `.env` by themselves, with no command that names it."""
        with contextlib.suppress(OSError, ValueError):
            for name in _credential_files(folder, folder.stat().st_mtime_ns):
                self.remember(_secrets_of(folder / name))

    def for_command(self, command: str, cwd: Path) -> list[str]:
        """Gives those that a command may print, by the files and the variables that it names."""
        command = command[:_MAX_COMMAND_CHARS].replace("\0", " ")
        folders = _folders(command, cwd)
        for folder in folders:
            self.look_in(folder)
        found = [secret for path in _named(command, folders) for secret in _secrets_of(path)]
        for one in commands_of(command):
            if one.program in (".", "source"):  # Whatever its name, it sets variables.
                paths = (
                    folder / os.path.expanduser(word)
                    for folder in folders
                    for word in one.words[1:2]
                )
                found += [secret for path in paths for secret in _secrets_of(path, ".env")]
            elif one.program == "export":
                found += file_secrets(".env", "\n".join(one.words[1:] + one.inputs))
        self.remember(found, loaded=bool(_SOURCES.search(command)))
        # A plain word is otherwise masked only beside its name, which `cut` or `echo` leaves out.
        alone = [f"\n{AFTER}{one.rpartition(AFTER)[2]}" for one in found if AFTER in one]
        names, expanded = set(_EXPANDED.findall(command)), []
        for known in (*self._environment, *self.known()) if names else ():
            lead, _, value = known.rpartition(AFTER)
            if names.intersection(re.findall(r"\w+", lead)[-1:]):
                expanded.append(value)
        return [*found, *alone, *expanded]

    def in_output(
        self, command: str, output: Callable[[], bytes], cwd: Path, *, is_whole: bool = True
    ) -> list[str]:
        """Gives those of the files that the output quotes, as a search or a diff does."""
        command = command[:_MAX_COMMAND_CHARS].replace("\0", " ")
        found: list[str] = []

        def start() -> str:
            return decode(output()[:_MAX_FILE_BYTES], WESTERN)

        folders = _folders(command, cwd)
        for name in _SHOWS_FILE.findall(command)[:_MAX_FOLDERS]:
            # It may be another revision's or another machine's.
            is_here = any(os.path.isfile(folder / name) for folder in folders)
            if is_settings_file(name) and (not is_here or f":{name}" in command):
                found += file_secrets(name, start())
        if re.search(r"\b(?:kubectl|oc|helm|kustomize)\b", command):
            found += file_secrets("manifest.yaml", start())
        is_unclear = not is_whole or _NO_NAMES.search(command)
        roams = _ROAMS.search(command)
        # Any program may print its own settings, from a file that the command does not name.
        sign = _SETTING if roams else _SECRET_SETTING
        if (roams and is_unclear) or (command and _compiled(sign).search(output())):
            tops = [*(path for path in _named(command, folders) if os.path.isdir(path)), *folders]
            near = dict.fromkeys(secret for path in _survey(tops) for secret in _secrets_of(path))
            text = decode(output(), WESTERN) if near else ""
            may_come = roams and not is_whole
            shown = (one for one in near if may_come or Masker([one]).occurs_in(text))
            found += itertools.islice(shown, _REMEMBERED)
        if _QUOTES_FILES.search(command):
            for name, text in _quoted(output()).items():
                found += file_secrets(name, text)
                found += [secret for folder in folders for secret in _secrets_of(folder / name)]
        self.remember(found)
        return found

    def in_data(self, command: str, output: bytes) -> list[str]:
        """Gives those that a program or a server sends as data. Files go by their names instead."""
        start = output[:_MAX_FILE_BYTES]
        if not _compiled(_SETTING).search(start):
            return []
        if any(step.kind not in ("run", "echo") for step in steps_of(command[:_MAX_COMMAND_CHARS])):
            return []
        self.remember(found := printed_secrets(decode(start, WESTERN)))
        return found


def _folders(command: str, cwd: Path) -> list[Path]:
    commands = commands_of(command) if re.search(r"\b(?:cd|pushd)\b", command) else []
    folders = [cwd]
    for one in [one for one in commands if one.program in ("cd", "pushd")][:_MAX_FOLDERS]:
        entered = os.path.expanduser(one.words[-1])
        folders += [cwd / entered, folders[-1] / entered]
    return list(dict.fromkeys(folders))


def _named(command: str, folders: list[Path]) -> Iterator[Path]:
    given = (
        word for one in commands_of(command) for word in (*one.words, *one.inputs, one.stdout or "")
    )
    # A name may stand anywhere: in `--env-file=.env`, in `$(…)` or in another language's script.
    parts = [*given, *re.findall(r"[\w./~*-]+", command)]
    words = sorted(dict.fromkeys(parts), key=lambda word: not is_settings_file(word))
    left = _MAX_FILES
    for word in words[:_MAX_WORDS]:
        word = os.path.expanduser(re.sub(r"^\$\{?HOME\}?/", "~/", word))
        for path in (folder / word for folder in folders):
            if "*" not in path.name:
                yield path
                continue
            with contextlib.suppress(OSError, ValueError):
                names = fnmatch.filter(os.listdir(path.parent), path.name)
                names = list(filter(is_settings_file, names))[:left]
                left -= len(names)
                yield from (path.with_name(name) for name in names)


def _survey(tops: list[Path]) -> list[Path]:
    """The files of settings below these folders, the nearest first."""
    waiting, visited, entries = deque(tops), set(), 0
    found: list[Path] = []
    while waiting and entries < _MAX_ENTRIES and len(found) < _MAX_FILES:
        if (folder := waiting.popleft()) in visited:
            continue
        visited.add(folder)
        with contextlib.suppress(OSError, ValueError), os.scandir(folder) as listing:
            for entry in itertools.islice(listing, _MAX_ENTRIES):
                entries += 1
                if entry.is_dir(follow_symlinks=False):
                    if entry.name not in _NOT_SURVEYED:
                        waiting.append(folder / entry.name)
                elif len(found) < _MAX_FILES and is_settings_file(entry.path):
                    found.append(folder / entry.name)
    return found


def _quoted(output: bytes) -> dict[str, str]:
    """The text that the output gives of each file that it names."""
    texts: dict[bytes, list[bytes]] = defaultdict(list)
    heading, start = b"", 0
    output += b"\n==> end"
    for label in itertools.islice(_compiled(_LABEL).finditer(output), _MAX_LABELS):
        name, end = label[0], label.end()
        if name.startswith((b"diff --git ", b"==> ")):
            if is_settings_file(decode(heading, WESTERN)):
                section = output[start : label.start()][:_MAX_FILE_BYTES]
                texts[heading].append(re.sub(rb"(?m)^[-+](?!-)", b" ", section))
            heading, start = name.rpartition(b" ")[2].removeprefix(b"b/"), end
        elif re.search(rb"[:-] ?\Z", name) or re.match(rb"\n\d+[:-]", output[end : end + 12]):
            line = output[end : end + 1000].partition(b"\n")[0]
            texts[re.sub(rb"(?::|-\d+-|- )\Z", b"", name)].append(re.sub(rb"\A\d+:", b"", line))
        if len(texts) >= _MAX_FILES:
            break
    return {
        decode(name, WESTERN): decode(b"\n".join(lines), WESTERN) for name, lines in texts.items()
    }


@functools.cache
def _compiled(pattern: str) -> Pattern:
    return compile_pattern(pattern, latin1=True)


@functools.lru_cache(maxsize=32)
def _credential_files(folder: Path, changed: int) -> list[str]:
    return sorted(filter(is_secrets_file, os.listdir(folder)))[:_MAX_FOLDERS]


def _secrets_of(path: Path, name: str = "") -> list[str]:
    """`name` says what kind of file it is, where its own does not."""
    with contextlib.suppress(OSError, ValueError):
        status = path.stat()
        # Reading a pipe, or a file of /proc, could block or take what the command is owed.
        if stat.S_ISREG(status.st_mode) and status.st_size:
            return _read_secrets(path, name or path.as_posix(), status.st_mtime_ns, status.st_size)
    return []


@functools.lru_cache(maxsize=512)
def _read_secrets(path: Path, name: str, changed: int, size: int) -> list[str]:
    with path.open("rb") as file:
        data = file.read(_MAX_FILE_BYTES)
    if is_binary_file(data):
        return []
    mark, codec = byte_order_mark(data)
    text = data[len(mark) :].decode(codec, "replace") if codec else decode(data, WESTERN)
    return file_secrets(name, text)
