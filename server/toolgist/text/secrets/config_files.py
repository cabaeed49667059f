"""Which files hold settings, by their names."""

import functools
import re

__all__ = ["CONFIG_NAME", "syntax_of"]

_NESTED = r"\.(?:ya?ml|toml|json[c5]?|tfstate|edn|xml|config|plist|\w\wproj|props|pubxml)"
"""These may hold prose, so a key is the first word on its line."""
_RULES = r"\.mk|\b(?:(?:gnu)?make|just)file"
"""Here a colon follows the name of a target."""
_FLAT = (
    r"\.(?:ini|cfg|cnf|conf|properties|tfvars|service|nmconnection|htaccess|\w+config|\w+rc)"
    r"|\b(?:config|\w+file|dockerfile\.[\w-]{4,})"
)
_HCL = r"\.(?:tf|hcl)"
"""Here a word without quotes is an expression."""
_CODE = (
    r"\.(?:nix|jsonnet|bicep(?:param)?|gradle(?:\.kts)?|(?:ba|z)?sh|zshenv|ps1)"
    r"|(?:(?:\b|_)(?:conf(?:ig|iguration)?|settings|secrets|credentials)(?:[/._-][\w-]+){0,2}"
    r"|knexfile)\.(?:py|[cm]?[jt]s|php|rb|exs|lua|go|rs|java|kt|cs|swift|h)"
)
"""Settings written as a program, whose strings may be other things too."""
_COPY = r"(?:\.(?:bak|old|orig|local|j2|tm?pl))?"
_SYNTAXES = {"nested": _NESTED, "rules": _RULES, "flat": _FLAT, "hcl": _HCL, "code": _CODE}
CONFIG_NAME = rf"(?i:(?:{'|'.join(_SYNTAXES.values())}){_COPY})"
"""The end of such a file's path. RE2 takes it too."""

_GROUPS = "|".join(f"(?P<{syntax}>{names})" for syntax, names in _SYNTAXES.items())
_CONFIG_FILE = re.compile(rf"(?:{_GROUPS}){_COPY}$")
_OTHER_DATA = re.compile(
    r"(?:^|/)(?:_?locales?|i18n|l10n|langs?|translations?)/"
    r"|(?:^|/)(?:package|strings|(?:messages[._-])?[a-z]{2}[_-][a-z]{2}|messages|en|de|fr|es)\.\w+$"
    r"|(?:lock|shrinkwrap|schema|nls|tmlanguage)\.\w+$|\.d\.ts$"
)
"""Translations, lists of packages and schemas name a password without holding one. A script may."""


@functools.lru_cache(maxsize=8192)  # Each survey of a tree asks about the same paths.
def syntax_of(path: str) -> str:
    """A key of `_SYNTAXES`; empty for any other file."""
    path = path.replace("\\", "/").lower()
    match = _CONFIG_FILE.search(path, max(0, len(path) - 60))
    if not match or (_OTHER_DATA.search(path) and not path.endswith("sh")):
        return ""
    return match.lastgroup or ""
