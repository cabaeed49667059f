"""Reads a shell command line, to learn which programs it runs. It never runs or rewrites one."""

import functools
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

__all__ = [
    "Command",
    "Pipeline",
    "commands_of",
    "every_command",
    "parse",
    "without_edits",
    "without_here_documents",
]

_MAX_CHARS = 1 << 16
_PLAIN_WORDS = re.compile(r"[\w./-]+(?: [\w ./:,+=@%-]*)?")
"""Most commands are only this, and need not wait for the parser to load."""
_WRAPPERS = {
    "command": "",
    "env": "uC",
    "exec": "",
    "nice": "n",
    "nohup": "",
    "stdbuf": "",
    "sudo": "ug",
    "time": "",
    "timeout": "ks",
    "xargs": "IdnP",
}
"""Programs that run another, with the letters of their options that take a value."""
_WRAPPER_WORD = re.compile(r"-.*|\w+=.*|[\d.]+[smhd]?", re.DOTALL)
_COMMANDS = ("command", "declaration_command", "unset_command", "test_command")
_NOT_RUN_IN_TURN = ("command_substitution", "function_definition")
_LOOPS = ("for_statement", "c_style_for_statement", "while_statement")
_SHELLS = ("bash", "dash", "sh", "zsh")
_STDOUT = re.compile(rb"(?:1|&)?>[>|&]?")
_DESCRIPTOR = re.compile(rb"\d*[<>]&\s*[\d-]")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?[ \t]*+["'\\]?([\w.-]++)["']?(.*\n)""")
_EDIT = re.compile(
    r"(?:cat|echo|printf|tee|sed|cp|mv|rm|mkdir|touch|chmod|patch|apply_patch|git apply)(?: |$)"
    r"|perl -\w*i|python[\d.]*(?: -)?$"
)
_MAX_HERE_DOCUMENTS, _MAX_COMMANDS = 100, 10_000


class Command(NamedTuple):
    words: tuple[str, ...]
    """Without quotes, and without the assignments and wrappers before the program."""
    wrappers: tuple[str, ...] = ()
    """Such as `timeout` and `xargs`."""
    stdout: str | None = None
    """The file that its output is sent to."""
    inputs: tuple[str, ...] = ()
    """The words in its assignments, redirections and substitutions."""
    in_loop: bool = False

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2] if self.words else ""

    @property
    def text(self) -> str:
        return " ".join([self.program, *self.words[1:]])


Pipeline = tuple[Command, ...]


@functools.lru_cache(maxsize=16)
def parse(line: str) -> tuple[Pipeline, ...]:
    """In the order written, with those in loops, conditions, subshells and `bash -c`."""
    line = without_here_documents(line)[:_MAX_CHARS].strip()
    if not line:
        return ()
    if _PLAIN_WORDS.fullmatch(line):
        return ((_unwrapped(line.split()),),)
    try:
        return tuple(_pipelines(_tree(line)))
    except RecursionError:
        return ()


def without_edits(line: str) -> str:
    """The line in a standard spelling, less the commands that only prepare files for the last."""
    *earlier, last = parse(line) or [()]
    kept = [pipeline for pipeline in earlier if not all(_EDIT.match(c.text) for c in pipeline)]
    spelled = (
        " | ".join(" ".join([*one.words, *one.inputs]) for one in pipeline)
        for pipeline in (*kept, last)
    )
    return "; ".join(spelled) or line.strip()


def commands_of(line: str) -> list[Command]:
    return [command for pipeline in parse(line) for command in pipeline]


def every_command(line: str) -> list[Command]:
    """As `commands_of`, with those in substitutions, functions, `eval` and a shell's script."""
    commands: list[Command] = []
    waiting = [_tree(without_here_documents(line)[:_MAX_CHARS])]
    while waiting and len(commands) < _MAX_COMMANDS:
        node = waiting.pop()
        waiting += reversed(node.named_children)
        if node.type == "command":
            commands.append(command := _unwrapped(_words(node)))
            if command.program == "eval":
                waiting.append(_tree(" ".join(command.words[1:])))
            elif command.program in _SHELLS:
                pairs = pairwise(command.words)
                waiting += (_tree(word) for flag, word in pairs if re.fullmatch(r"-\w*c", flag))
    return commands


def without_here_documents(line: str) -> str:
    """The grammar misreads what follows a here-document's opening on the same line."""
    start = 0
    for _ in range(_MAX_HERE_DOCUMENTS):
        if not (opening := _HERE_DOCUMENT.search(line, start, start + _MAX_CHARS)):
            break
        closing = re.compile(rf"(?m)^\t*{re.escape(opening[1])}\r?$").search(line, opening.end())
        if closing:
            line = line[: opening.start()] + opening[2] + line[closing.end() :]
        start = opening.start() + (0 if closing else 1)
    return line


def _tree(line: str) -> "Node":
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    parser = Parser(Language(tree_sitter_bash.language()))
    return parser.parse(line.encode(errors="replace")).root_node


def _pipelines(node: "Node") -> list[Pipeline]:
    is_timed_group = any(child.type == "subshell" for child in node.children)
    if node.type in _COMMANDS and not is_timed_group:
        return _script_of(_command(node))
    if node.type == "pipeline":
        return _piped([_pipelines(child) for child in node.named_children])
    if node.type == "redirected_statement":
        return _redirected(node)
    inner = () if node.type in _NOT_RUN_IN_TURN else node.named_children
    pipelines = [pipeline for child in inner for pipeline in _pipelines(child)]
    if node.type in _LOOPS:
        return [tuple(one._replace(in_loop=True) for one in each) for each in pipelines]
    return pipelines


def _script_of(command: Command) -> list[Pipeline]:
    """What `bash -c` runs. Any other command stands for itself."""
    words = command.words
    is_script = command.program in _SHELLS and len(words) == 3 and re.fullmatch(r"-\w*c", words[1])
    if is_script and not (command.inputs or command.stdout) and (inner := parse(words[2])):
        return list(inner)
    return [(command,)] if any(words) else []


def _piped(stages: list[list[Pipeline]]) -> list[Pipeline]:
    """The grammar nests `a && b 2>&1 | c` as if all of `a && b` were piped."""
    pipelines: list[Pipeline] = []
    for stage in filter(None, stages):
        last = pipelines.pop() if pipelines else ()
        pipelines += [last + stage[0], *stage[1:]]
    return pipelines


def _redirected(node: "Node") -> list[Pipeline]:
    body = node.child_by_field_name("body")
    pipelines = (_pipelines(body) if body else []) or [(Command(()),)]
    # The grammar nests `a && b > file` as if all of `a && b` were redirected.
    first = len(pipelines) - 1 if body and body.type in ("list", "pipeline") else 0
    for index, (*earlier, last) in enumerate(pipelines[first:], first):
        redirects = node.children_by_field_name("redirect")
        pipelines[index] = (*earlier, functools.reduce(_with_redirect, redirects, last))
    return pipelines


def _with_redirect(command: Command, redirect: "Node") -> Command:
    targets = [_word(child) for child in redirect.children_by_field_name("destination")]
    if not targets:
        return command
    command = command._replace(words=(*command.words, *targets[1:]))
    if _DESCRIPTOR.match(redirect.text or b""):
        return command
    if _STDOUT.match(redirect.text or b""):
        return command._replace(stdout=targets[0])
    return command._replace(inputs=(*command.inputs, targets[0]))


def _command(node: "Node") -> Command:
    command = _unwrapped(_words(node))._replace(inputs=tuple(_inner_words(node)))
    return functools.reduce(_with_redirect, node.children_by_field_name("redirect"), command)


def _words(node: "Node") -> list[str]:
    name, arguments = node.child_by_field_name("name"), node.children_by_field_name("argument")
    return [_word(word) for word in ([name, *arguments] if name else node.children)]


def _inner_words(node: "Node") -> Iterator[str]:
    for child in node.named_children:
        if child.type == "variable_assignment":
            yield from map(_word, child.children_by_field_name("value"))
        if child.type in ("command_substitution", "process_substitution"):
            inner = (one for part in child.named_children for one in _pipelines(part))
            for command in (command for pipeline in inner for command in pipeline):
                yield from (*command.words, *command.inputs)
        else:
            yield from _inner_words(child)


def _word(node: "Node") -> str:
    """Its text without quotes. Expansions stay as they were written."""
    text = (node.text or b"").decode(errors="replace")
    if node.type in ("concatenation", "command_name"):
        return "".join(map(_word, node.children))
    if node.type == "raw_string":
        return text[1:-1]
    if node.type == "ansi_c_string":
        return text[2:-1].replace("\\n", "\n").replace("\\t", "\t")
    if node.type == "string":
        return re.sub(r'\\([$`"\\])', r"\1", text[1:-1])
    return re.sub(r"\\(.)", r"\1", text) if node.type == "word" else text


def _unwrapped(words: list[str]) -> Command:
    wrappers, start = [], 0
    while start < len(words) and (name := words[start].rpartition("/")[2]) in _WRAPPERS:
        end = start + 1
        while end < len(words) and _WRAPPER_WORD.fullmatch(word := words[end]):
            end += 2 if len(word) == 2 and word[0] == "-" and word[1] in _WRAPPERS[name] else 1
        # A bare `env` runs no other program, and neither does `command -v`.
        if end >= len(words) or words[start : start + 2] == ["command", "-v"]:
            break
        wrappers.append(name)
        start = end
    return Command(tuple(words[start:]), tuple(wrappers))
