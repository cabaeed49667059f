"""`toolgist config`."""

import json
from argparse import Namespace
from collections.abc import Mapping
from typing import Any

import attrs

from toolgist.cli.setup import flag_layer, load_settings
from toolgist.cli.table import Cell, print_table
from toolgist.cli.terminal import paint, print_text, warn
from toolgist.settings import Settings
from toolgist.settings.layers import apply_layer, file_layer, setting_warnings
from toolgist.settings.readers import PERMISSIONS
from toolgist.system.folders import settings_file, state_folder
from toolgist_protocol.wire import wire_name

__all__ = ["main"]


def main(options: Namespace) -> int:
    settings, problems = load_settings(options)
    for problem in [*problems, *setting_warnings(settings)]:
        warn(problem)
    path = settings_file()
    values = _values(settings)
    origins = _origins({"file": file_layer(path, []), "flag": flag_layer(options)})
    if options.json:
        found = {name: {"value": value, "from": origins[name]} for name, value in values.items()}
        report = {"file": path, "store": state_folder(), "settings": found}
        print_text(json.dumps(report, default=str))
        return 0
    print_text(f"Settings file: {path}{'' if path.exists() else ' (there is none yet)'}")
    print_text(f"Store: {state_folder()}\n")
    rows: list[list[Cell]] = [[("setting", "dim"), ("from", "dim"), ("value", "dim")]]
    for name, value in values.items():
        style = "" if origins[name] == "default" else "bold"
        text = "-" if value is None else json.dumps(value, ensure_ascii=False, default=str)
        rows.append([(name, style), (origins[name], style or "dim"), (text, style)])
    print_table(rows)
    if origins["profile"] == "default":
        print_text(paint('\nUnder an agent and over MCP, the default profile is "roomy".', "dim"))
    return 0


def _values(settings: Settings) -> dict[str, Any]:
    values = {wire_name(field): getattr(settings, field.name) for field in attrs.fields(Settings)}
    values["permissions"] = {kind: settings.permission(kind) for kind in PERMISSIONS}
    return _flat(values | {"hardCap": settings.cap, "limits": settings.limits or None})


def _origins(layers: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """For each setting, the last layer that changed it or gave it a valid value."""
    settings = Settings()
    origins = dict.fromkeys(_values(settings), "default")
    for origin, layer in layers.items():
        problems: list[str] = []
        before, settings = _values(settings), apply_layer(settings, layer, problems)
        given = _flat(layer)
        for name, value in _values(settings).items():
            is_valid = not any(problem.startswith(f"setting {name} ") for problem in problems)
            is_changed = value != before.get(name) and name != "hardCap"  # It follows the profile.
            if is_changed or (given.get(name) is not None and is_valid):
                origins[name] = origin
    return origins


def _flat(values: Mapping[str, Any]) -> dict[str, Any]:
    """Each entry of a table goes by the name that `--set` takes."""
    flat: dict[str, Any] = {}
    for name, value in values.items():
        is_table = isinstance(value, Mapping)
        flat |= {f"{name}.{key}": one for key, one in value.items()} if is_table else {name: value}
    return flat
