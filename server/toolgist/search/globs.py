"""Glob patterns as RE2 patterns, so that none can hang the daemon."""

import re

from toolgist.text.patterns import PatternError, compile_pattern

__all__ = ["Glob", "expand_braces", "glob_regex", "split_base"]

_MAX_ALTERNATIVES = 512
_TOKEN = re.compile(r"\\.|\[[!^]?+\]?+(?:\[:[a-z]+:\]|\\.|[^\]\\])*+\]|\*+|.", re.DOTALL)
_CLASS_ITEM = re.compile(r"\[:[a-z]+:\]|\\.|.", re.DOTALL)
_LITERAL_FOLDERS = re.compile(r"(?:[^*?\[{\\!,/]*/)*")
_EXTENDED = re.compile(r"(?<!\\)[@+?*!]\([^()|]*\|[^()]*\)")
_ROUTE = re.compile(r"(?<![^/])\[(?=[\w.]+\][./])")
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_.*-]+")


class Glob:
    """A tool's glob. Without a slash it matches a file's name at any depth, unless `anchored`."""

    def __init__(self, pattern: str, *, anchored: bool = False) -> None:
        if _EXTENDED.search(pattern):
            raise PatternError("extended globs are not understood; write {a,b} for either")
        # `*.ts,*.tsx` is a list, or else a name that holds a comma.
        globs = expand_braces(pattern)
        if "," in pattern and "{" not in pattern:
            globs += [part.strip() for part in pattern.split(",") if part.strip()]
        self._wanted = [_spelled_out(glob) for glob in globs if not glob.startswith("!")]
        # Web frameworks name files and folders so: `app/[id]/page.tsx`.
        self._wanted += [_ROUTE.sub(r"\\[", glob) for glob in self._wanted if _ROUTE.search(glob)]
        unwanted = [_spelled_out(glob[1:]) for glob in globs if glob.startswith("!")]
        wanted = "|".join(glob_regex(glob, anchored=anchored) for glob in self._wanted)
        others = "|".join(glob_regex(glob) + "(?:/.*)?" for glob in unwanted)
        try:
            self._includes = compile_pattern(wanted or ".*")
            self._excludes = compile_pattern(others) if others else None
        except PatternError as error:
            raise PatternError(str(error).partition(": ")[2]) from None

    def matches(self, *paths: str) -> bool:
        """`paths` are one file's, from each folder at which the glob may be meant to start."""
        names = [path.replace("\n", " ").encode(errors="replace") for path in paths]
        if self._excludes and any(map(self._excludes.fullmatch, names)):
            return False
        return any(map(self._includes.fullmatch, names))

    @property
    def file_names(self) -> list[str]:
        """Simple globs of which every matching file's name matches one; none if there are none."""
        names = [glob.rpartition("/")[2] for glob in self._wanted]
        return names if all(_PLAIN_NAME.fullmatch(n) and "**" not in n for n in names) else []


def split_base(pattern: str) -> tuple[str, str]:
    """The folders that a glob starts with, as far as they have no wildcard, and the rest."""
    base = _LITERAL_FOLDERS.match(pattern)
    assert base
    if "," in pattern and "{" not in pattern:
        return "", pattern
    return base[0], pattern[base.end() :] or "**"


def expand_braces(pattern: str) -> list[str]:
    """`*.{ts,tsx}` as two globs. Braces with no comma in them stand for themselves."""
    levels: list[tuple[list[str], list[str]]] = []  # What came before a brace, and its choices.
    current = [""]
    for token in _TOKEN.findall(pattern):
        if token == "{":
            levels.append((current, []))
            current = [""]
        elif token == "," and levels:
            levels[-1][1].extend(current)
            current = [""]
        elif token == "}" and levels:
            starts, choices = levels.pop()
            ends = choices + current if choices else [rf"\{{{text}\}}" for text in current]
            if len(starts) * len(ends) > _MAX_ALTERNATIVES:
                raise PatternError(f"its braces make more than {_MAX_ALTERNATIVES} globs")
            current = [start + end for start in starts for end in ends]
        else:
            current = [text + token for text in current]
    if levels:
        raise PatternError("a `{` is never closed")
    return current


def glob_regex(glob: str, *, anchored: bool = False) -> str:
    """As .gitignore reads a glob, with braces as plain text. It must match a whole path."""
    regex = "" if anchored or "/" in glob else "(?:.*/)?"
    *folders, name = glob.removeprefix("/").split("/")
    for folder in folders:
        regex += "(?:.*/)?" if _is_deep(folder) else _name_regex(folder) + "/"
    return regex + (".*[^/]" if _is_deep(name) else _name_regex(name))


def _is_deep(part: str) -> bool:
    return len(part) > 1 and not part.strip("*")


def _spelled_out(glob: str) -> str:
    glob = glob[1:] if glob.startswith("./") else glob
    return glob + "**" if glob.endswith("/") else glob


def _name_regex(name: str) -> str:
    return "".join(map(_token_regex, _TOKEN.findall(name)))


def _token_regex(token: str) -> str:
    if token == "[":
        raise PatternError("a `[` is never closed")
    if token == "\\":
        raise PatternError("a backslash has nothing to escape")
    if token[0] == "[":
        negated = token[1] in "!^"
        items = _CLASS_ITEM.findall(token[1 + negated : -1])
        inside = "".join(i if i == "-" or len(i) > 2 else _literal(i[-1]) for i in items)
        return f"[^/{inside}]".replace("/-", r"/\-") if negated else f"[{inside}]"
    return {"*": "[^/]*", "?": "[^/]"}.get(token[0]) or _literal(token[-1])


def _literal(character: str) -> str:
    return character if character.isalnum() or not character.isascii() else "\\" + character
