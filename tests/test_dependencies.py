"""Many imports wait for their first use, so an undeclared one would fail only at a user's."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = Path(__file__).parents[1]


def imported_packages():
    for path in [*PROJECT.glob("server/**/*.py"), *PROJECT.glob("protocol/toolgist_protocol/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_every_package_that_the_source_imports_is_declared():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    declared = [*project["dependencies"], *extras["mcp"], *extras["tokens"]]
    names = {canonicalize_name(Requirement(line).name) for line in declared}
    providers = packages_distributions()
    ours = {"toolgist", "toolgist_protocol"}
    undeclared = {
        package
        for package in set(imported_packages()) - sys.stdlib_module_names - ours
        if not names & set(map(canonicalize_name, providers.get(package, [package])))
    }
    assert not undeclared
