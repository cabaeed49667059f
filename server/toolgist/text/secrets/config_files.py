"""Which files hold settings, by their names."""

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
_CODE = (
    r"\.(?:tf|hcl|nix|jsonnet|bicep(?:param)?|gradle(?:\.kts)?|(?:ba|z)?sh|zshenv|ps1)"
    r"|(?:(?:\b|_)(?:conf(?:ig|iguration)?|settings|secrets|credentials)(?:[/._-][\w-]+){0,2}"
    r"|knexfile)\.(?:py|[cm]?[jt]s|php|rb|exs|lua|go|rs|java|kt|cs|swift|h)"
)
"""Settings written as a program, where a word without quotes is an expression."""
_COPY = r"(?:\.(?:bak|old|orig|local|j2|tm?pl))?"
CONFIG_NAME = rf"(?i:(?:{_NESTED}|{_RULES}|{_FLAT}|{_CODE}){_COPY})"
"""The end of such a file's path. RE2 takes it too."""

_CONFIG_FILE = re.compile(
    rf"(?:(?P<nested>{_NESTED})|(?P<rules>{_RULES})|(?P<flat>{_FLAT})|(?P<code>{_CODE})){_COPY}$"
)
_OTHER_DATA = re.compile(
    r"(?:^|/)(?:_?locales?|i18n|l10n|langs?|translations?)/"
    r"|(?:^|/)(?:package|strings|(?:messages[._-])?[a-z]{2}[_-][a-z]{2}|messages|en|de|fr|es)\.\w+$"
    r"|(?:lock|shrinkwrap|schema|nls|tmlanguage)\.\w+$|\.d\.ts$"
)
"""Translations, lists of packages and schemas name a password without holding one."""


def syntax_of(path: str) -> str:
    """`nested`, `rules`, `flat` or `code`; empty for any other file."""
    path = path.replace("\\", "/").lower()
    match = _CONFIG_FILE.search(path, max(0, len(path) - 60))
    return (match.lastgroup or "") if match and not _OTHER_DATA.search(path) else ""
