"""The settings and the engine that a subcommand starts with."""

import contextlib
import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NoReturn

from toolgist.cli.terminal import warn
from toolgist.engine import Engine
from toolgist.settings import Settings
from toolgist.settings.layers import apply_file, apply_layer, setting_warnings
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.system.folders import settings_file, state_folder
from toolgist.text.patterns import PatternError

__all__ = ["USAGE_ERROR", "fail", "flag_layer", "load_settings", "open_engine"]

USAGE_ERROR = 2
_LISTS = ("extraRoots", "allowHosts", "passCommands")


def fail(message: str, code: int = USAGE_ERROR) -> NoReturn:
    warn(message)
    sys.exit(code)


def load_settings(
    options: Namespace, defaults: Settings | None = None
) -> tuple[Settings, list[str]]:
    """The user's file, then the flags; and what is wrong in the file. A bad flag ends the run."""
    problems: list[str] = []
    settings = apply_file(defaults or Settings(), settings_file(), problems)
    bad_flags: list[str] = []
    settings = apply_layer(settings, flag_layer(options), bad_flags)
    if bad_flags:
        fail("; ".join(bad_flags))
    return settings, problems


def flag_layer(options: Namespace) -> dict[str, Any]:
    layer: dict[str, Any] = {"profile": options.profile, "mode": options.mode}
    for path, value in map(_assignment, options.set):
        name, dot, key = path.partition(".")
        earlier = layer.get(name)
        if dot:
            value = {**(earlier if isinstance(earlier, Mapping) else {}), key: value}
        elif name in _LISTS and isinstance(value, str):
            value = [*(earlier if isinstance(earlier, list) else []), value]
        layer[name] = value
    return layer


@contextlib.contextmanager
def open_engine(options: Namespace, defaults: Settings | None = None) -> Iterator[Engine]:
    settings, problems = load_settings(options, defaults)
    for problem in [*problems, *setting_warnings(settings)]:
        warn(problem)
    if (max_chars := getattr(options, "max_chars", None)) and max_chars > settings.cap:
        warn(f"--max-chars is {max_chars}, but the setting hardCap cuts it to {settings.cap}")
    engine = Engine(settings, [Path.cwd()], state_folder())
    engine.source = options.subcommand
    try:
        yield engine
    except (StoreError, UnknownResultError) as error:
        fail(str(error), 1)
    except PatternError as error:
        fail(str(error))
    finally:
        engine.close()


def _assignment(assignment: str) -> tuple[str, Any]:
    path, equals, text = assignment.partition("=")
    if not equals:
        fail(f"--set takes NAME=VALUE, not {assignment!r}")
    try:
        return path, json.loads(text)
    except ValueError:
        return path, text
