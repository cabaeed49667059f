"""Which tools a command line runs, and on what."""

import functools
import glob
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve, frozen

from toolgist.present.places import folder_option
from toolgist.text.shell import Pipeline, parse

__all__ = ["Invocation", "Scope", "invocations_in"]

_PLUMBING = re.compile(
    r"|\.|\[|cd|pushd|popd|export|source|set|echo|printf|true|exit|sleep|test|ls|pwd|rm|cp|mv"
    r"|mkdir|touch|cat|sed|head|tail|grep|git"
)
_LAUNCHER = re.compile(
    r"(?:(?:npx|bunx|uvx|(?:uv|poetry|pipenv|pdm|hatch|pipx) run|(?:npm|pnpm|yarn|bundle) exec)"
    r"(?: --(?:with|extra|group|python) \S+| -\S*)* |(?:python[\d.]*|py)(?: -[A-Za-z])* -m )"
)
_DRIVER = re.compile(
    r"make|just|ninja|rake|cargo|go|npm|pnpm|yarn|bun|deno|mvnw?|gradlew?|dotnet|mix|swift|ruff"
    r"|python|node|ruby|php|(?:ba|z)?sh"
)
"""Programs whose first operand says which tool runs, as in `cargo test`."""
_CHECKS_NOTHING = re.compile(r"-h|--(?:help|version|co|collect-only|list\w*|no-run|dry-run)")
_STOPS_EARLY = re.compile(r"-[qvs]*x[qvs]*|--?(?:exitfirst|maxfail|bail|fail-?fast|sw|stepwise)")
_NAMES_TESTS = re.compile(r"-[ktgR]|-run|-Dtest|--(?:grep|filter|tests|test-?[nN]ame-?[pP]attern)")
_LEAVES_OUT = re.compile(r"-m|--?(?:ignore|deselect|exclude|select|skip|shard|package)[\w-]*")
_HAS_SETTING = re.compile(
    r"-[cfjnoCIW]|--(?:tb|colou?r|cov|cov-report|dist|reporter|pretty|(?:\w+-)?format|rootdir)"
    r"|--(?:directory|prefix|cwd|dir)"
)
_SETTING = re.compile(r"[\d.]*\d|\w+:\w+|.*=.*|.*\.(?:json|toml|ini|cfg|ya?ml|xml)")
_PASSES_ALL_ON = ("cat", "head", "tail", "tee")


@frozen
class Scope:
    path: Path
    test: str = ""
    """What follows the path in `tests/a.py::test_b`."""

    def includes(self, other: "Scope") -> bool:
        is_that_test = f"{other.test}::".startswith((f"{self.test}::", f"{self.test}["))
        return (not self.test or is_that_test) and _is_within(other.path, self.path)


@frozen(kw_only=True)
class Invocation:
    tool: str = ""
    """Such as `pytest` or `cargo test`, however it was launched."""
    targets: frozenset[Scope]
    filters: frozenset[str] = frozenset()
    """The words that may narrow it further, such as a part of a test's name."""
    stops_early: bool = False
    decides_status: bool = False
    """If the command line succeeded, so did this."""
    prints_to_output: bool = True
    """It is neither redirected nor filtered."""

    def includes(self, scope: Scope) -> bool:
        return any(target.includes(scope) for target in self.targets)


# Each of the stored runs asks this of each problem, and pathlib is slow to answer.
_is_within = functools.lru_cache(maxsize=4096)(Path.is_relative_to)


def invocations_in(line: str, folder: Path) -> list[Invocation]:
    """`folder` is where they run. Those that check nothing, such as `cd`, are left out."""
    pipelines = parse(line)
    stops_at_a_failure = not re.search(r";|\|\||\n", line.strip())
    return [
        evolve(
            invocation,
            decides_status=len(pipeline) == 1 and (stops_at_a_failure or pipeline is pipelines[-1]),
            prints_to_output=_prints_to_output(pipeline),
        )
        for pipeline in pipelines
        if (invocation := _invocation(pipeline[0].words, folder))
    ]


def _prints_to_output(pipeline: Pipeline) -> bool:
    is_filtered = any(stage.program not in _PASSES_ALL_ON for stage in pipeline[1:])
    return not is_filtered and not any(stage.stdout for stage in pipeline)


def _invocation(words: Sequence[str], folder: Path) -> Invocation | None:
    tool, arguments = _launched(words)
    flags = [word.partition("=")[0] for word in arguments if word.startswith("-")]
    if _PLUMBING.fullmatch(tool) or any(map(_CHECKS_NOTHING.fullmatch, flags)):
        return None
    folder = folder_option(words, folder) or folder
    targets: set[Scope] = set()
    filters: set[str] = set()
    for flag, word in _operands(arguments):
        if _LEAVES_OUT.fullmatch(flag):
            filters.add(f"{flag}={word}")
        elif _DRIVER.fullmatch(tool):
            tool = f"{tool} {word}"
        elif not _NAMES_TESTS.fullmatch(flag) and (named := _targets(word, folder)):
            targets.update(named)
        else:
            filters.add(word)
    return Invocation(
        tool=tool,
        targets=frozenset(targets or [Scope(folder)]),
        filters=frozenset(filters),
        stops_early=any(map(_STOPS_EARLY.fullmatch, flags)),
    )


def _launched(words: Sequence[str]) -> tuple[str, Sequence[str]]:
    """The program and its arguments, past launchers such as `uv run` and `python -m`."""
    program = os.path.basename(words[0]).removesuffix(".exe") if words else ""
    if launcher := _LAUNCHER.match(" ".join([program, *words[1:]])):
        return _launched(words[launcher[0].count(" ") :])
    return re.sub(r"^python[\d.]+$", "python", program), words[1:]


def _operands(arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each word that may select something, with the flag just before it, if any."""
    flag = ""
    for word in arguments:
        if word.startswith("-"):
            flag, equals, word = word.partition("=")
            if not equals:
                continue
            is_setting = True
        else:
            is_setting = bool(flag and (_HAS_SETTING.fullmatch(flag) or _SETTING.fullmatch(word)))
        selects = _NAMES_TESTS.fullmatch(flag) or _LEAVES_OUT.fullmatch(flag)
        if selects or not (is_setting or word == "run"):
            yield flag, word
        flag = ""


def _targets(word: str, folder: Path) -> list[Scope]:
    path, _, test = word.partition("::")
    path = path.removesuffix("...") or "."  # Go's `./...` is a folder and all below it.
    if "\0" in path:
        return []
    found = [path] if os.path.lexists(folder / path) else glob.glob(path, root_dir=folder)
    return [Scope(Path(os.path.normpath(folder / one)), test) for one in found]
