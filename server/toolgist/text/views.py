"""Whether a command line does nothing but show files.

An agent waits for its adapter to ask this, so it loads neither the shell parser nor `re`.
"""

__all__ = ["FILTERS", "is_view"]

FILTERS = ("cat", "cut", "head", "less", "more", "nl", "sed", "sort", "tail", "tee", "tr", "uniq")
"""Programs that only trim or sort what is piped to them."""

_MAX_CHARS = 8000
_VIEWERS = ("bat", "cat", "head", "less", "more", "nl", "tail")
_SPELLINGS = {" 2>&1": "", " 2>": " ", "||": ";", "|&": "|", "|\n": "|", "|xargs": "| xargs"}
_SEPARATORS = str.maketrans("&()\n", ";;;;")
_BEFORE_PROGRAM = ("do", "command", "env", "nice", "sudo", "time", "timeout", "xargs")
_BETWEEN_VIEWS = ("", "}", "cd", "done", "echo", "for", "printf", "true")


def is_view(line: str) -> bool:
    """It may change folder, loop, print titles, and trim or sort what it shows."""
    if len(line) > _MAX_CHARS:
        return False
    line = _unquoted(_script_of(line).replace("for ((", "for $(("))
    for spelling, plain in _SPELLINGS.items():
        line = line.replace(spelling, plain)
    shows_files = False
    for pipeline in line.translate(_SEPARATORS).split(";"):
        # What stands before `xargs` only names the files.
        first, *later = map(_words, pipeline.split("| xargs ")[-1].split("|"))
        if ">" in pipeline or not all(_is_filter(*each) for each in later):
            return False
        if _is_viewer(*first):
            shows_files = True
        elif first[0] not in _BETWEEN_VIEWS:
            return False
    return shows_files


def _script_of(line: str) -> str:
    """What `bash -c '...'` runs. Any other line stands for itself."""
    match line.strip().split(maxsplit=2):
        case [shell, "-c" | "-lc", script] if shell.endswith("sh") and script[0] in "'\"":
            inner, _, rest = script[1:].partition(script[0])
            return line if rest else inner
    return line


def _unquoted(line: str) -> str:
    """Without quotes and comments, and without the operators within quotes and substitutions."""
    text, before, chars = "", " ", iter(line)
    closers = [""]
    for char in chars:
        within = closers[-1]
        if char == within:
            closers.pop()
            text += char * (char == "\n")
        elif within == "\n":
            continue
        elif char == "\\" and within != "'":
            next(chars, "")
        elif char == "(" and within != "'" and (before in "$<" or within == ")"):
            closers.append(")")
        elif (char in '"`' and within != "'") or (char == "'" and within != '"'):
            closers.append(char)
        elif char == "#" and before.isspace() and not within:
            closers.append("\n")
        else:
            text += " " if within and char in ";&|<>()\n" else char
        before = char
    return text


def _words(command: str) -> list[str]:
    """From the program's name on, past keywords, assignments, and wrappers with their options."""
    words = command.split()
    for at, word in enumerate(words):
        if not (word in _BEFORE_PROGRAM or word[0] in "-{" or word.isdigit() or "=" in word):
            return [word.rpartition("/")[2], *words[at + 1 :]]
    return [""]


def _is_viewer(program: str, *words: str) -> bool:
    operands = [word for word in words if not word.startswith("-")]
    match program:
        case "sed":
            return not any(_has_flag(word, "i") or word.startswith("--in-place") for word in words)
        case "awk":
            return bool(operands) and operands[0].startswith(("NR", "FNR"))
        case "git":
            return operands[-2:-1] == ["show"] and ":" in operands[-1]
    return program in _VIEWERS


def _is_filter(program: str, *words: str) -> bool:
    counts = program == "uniq" and any(_has_flag(word, "c") for word in words)
    return not counts and (program in FILTERS or _is_viewer(program, *words))


def _has_flag(word: str, letter: str) -> bool:
    """Alone or after other letters, as `i` is in `-nEi.bak`."""
    before, found, _ = word.partition(letter)
    return before.startswith("-") and (before[1:] + found).isalpha() and bool(found)
