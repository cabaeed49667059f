"""Describes the public Python interface, so that a release's can be kept and compared.

At a release: `python tests/protocol/public_api.py > tests/protocol/released_api.txt`.
"""

import importlib
import inspect
import re
import typing
from pathlib import Path

MODULES = ("toolgist.plugin", "toolgist_protocol", "toolgist_protocol.client")


def describe():
    """Each name and member, with its arguments. `?` marks an optional one, `*` ends the ordered."""
    api = {}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            api.update(_entries(f"{module.__name__}.{name}", getattr(module, name)))
    return api


def _entries(name, value):
    if typing.get_origin(value) is typing.Literal:
        yield name, ["*", *(f"{choice}?" for choice in typing.get_args(value))]
    elif inspect.isclass(value):
        own = [base for base in value.__mro__ if base.__module__.startswith("toolgist")]
        members = {member for base in own for member in vars(base)}
        yield name, _arguments(value) if members & {"__init__", "__new__"} else []
        for member in sorted(member for member in members if not member.startswith("_")):
            yield from _entries(f"{name}.{member}", getattr(value, member))
    else:
        if inspect.iscoroutinefunction(value):
            yield f"await:{name}", []
        yield (
            name,
            _arguments(value) if inspect.isfunction(value) or inspect.ismethod(value) else [],
        )


def _arguments(function):
    words = []
    for one in inspect.signature(function).parameters.values():
        if one.kind in (one.KEYWORD_ONLY, one.VAR_KEYWORD) and "*" not in words:
            words.append("*")
        is_optional = one.default is not one.empty or one.kind.name.startswith("VAR_")
        words += [one.name + "?" * is_optional] if one.name != "self" else []
    return words or ["*"]


def promised(api, manual):
    """Of `toolgist.plugin`'s members and arguments, only those that the manual lists."""
    rows = dict(re.findall(r"(?m)^\| `(\w+)` \| (.*)", manual))
    for name, words in api.items():
        owner, _, member = name.removeprefix("toolgist.plugin.").partition(".")
        if listed := re.findall(r"\w+", " ".join(re.findall("`(.*?)`", rows.get(owner, "")))):
            if member and member not in listed:
                continue
            kept = [word for word in words if word.rstrip("?") in (*listed, "*")]
            # A class that needs internal arguments is one that only toolgist constructs.
            words = kept if all(word in kept or "?" in word for word in words) else []
        yield name, words


if __name__ == "__main__":
    for name, words in promised(describe(), Path("docs/extending.md").read_text()):
        print(name, *words)
