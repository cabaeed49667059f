"""The `grep` tool."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from attrs import evolve, frozen

from toolgist.core.cancellation import CancelledError
from toolgist.core.errors import ToolError
from toolgist.core.facts import Matches
from toolgist.core.outcome import Outcome, Summarized, stopped
from toolgist.core.tool import Context, Tool
from toolgist.search.finder import Finder
from toolgist.search.globs import expand_braces
from toolgist.search.query import Query
from toolgist.search.scope import Scope
from toolgist.search.window import MAX_LINE_CHARS
from toolgist.system.paths import with_slashes
from toolgist.system.programs import find_program
from toolgist.text.lines import first_of
from toolgist.text.patterns import PatternError
from toolgist.tools.arguments import Borrowed, argument, coerce
from toolgist.tools.borrowed import ONE_SIDED_CONTEXT, context_argument, negation_of, one_glob, only
from toolgist.tools.encodings import codec_of, encoding_argument
from toolgist.tools.names import Namer
from toolgist.tools.scopes import PATH_ALIASES, UNREADABLE_NOTE, find_scopes
from toolgist.tools.search.grep_output import MODES, GrepOutput

__all__ = ["TOOL"]

_MAX_CONTEXT_LINES = 10_000
_SKIPPED = "skipped .git, symlinks and binary files"
_SKIPPED_IGNORED = (
    f"{_SKIPPED}, and any git-ignored paths: set include_ignored=true, or name one as path"
)
_BINARY_NOTE = "the file is binary, or needs its `encoding`, and was not searched"
_WINDOW_NOTE = (
    f"lines over {MAX_LINE_CHARS} characters show as path:line:column: and the text round the"
    " first match; file_read gives the rest"
)


def _exclusion(value: Any, values: Mapping[str, Any]) -> dict[str, str]:
    def listed(globs: str) -> list[str]:
        try:
            return [
                glob.strip()
                for glob in expand_braces(f"{{{with_slashes(globs)},}}")
                if glob.strip()
            ]
        except PatternError as error:
            raise ValueError(f"is not a glob, or `glob` is not: {error}") from None

    unwanted = [f"!{glob}" for glob in listed(coerce(one_glob(value), str))]
    return {"glob": one_glob([*listed(values.get("glob") or "*"), *unwanted])}


def _output_mode(value: Any) -> str:
    if (mode := str(value).strip().lower() or "content") not in MODES:
        raise ValueError(f"must be one of {', '.join(MODES)}")
    return mode


@frozen(kw_only=True)
class Arguments:
    pattern: str = argument(
        "Regular expression (RE2 syntax)",
        aliases=["query", "regex", "regexp", "search", "text"],
    )
    path: str = argument("File or folder; default the workspace", default="", aliases=PATH_ALIASES)
    glob: str = argument(
        "Only such files: *.py, src/**/*.{ts,tsx}, !*.lock",
        default="",
        aliases=["include", "include_pattern", "file_pattern", "glob_pattern", "file_glob"],
        convert=one_glob,
    )
    ignore_case: bool = argument(
        "Match either case", default=False, aliases=["i", "case_insensitive"]
    )
    literal: bool = argument(
        "The pattern is plain text", default=False, aliases=["fixed_strings", "fixed_string"]
    )
    context: int = context_argument()
    multiline: bool = argument("Matches, and `.`, span lines", default=False)
    output_mode: str = argument(
        "content, files_with_matches or count", default="content", convert=_output_mode
    )
    include_ignored: bool = argument(
        "Also what .gitignore excludes", default=False, aliases=["no_ignore"]
    )
    encoding: str = encoding_argument()
    BORROWED: ClassVar = {
        **ONE_SIDED_CONTEXT,
        **dict.fromkeys(("exclude", "exclude_pattern"), Borrowed(_exclusion, replaces=True)),
        **dict.fromkeys(("is_regex", "is_regexp", "use_regex"), negation_of("literal")),
        **dict.fromkeys(("n", "line_numbers"), only(True, otherwise="matches are numbered")),
        "case_sensitive": negation_of("ignore_case"),
        "recursive": only(True, otherwise='glob="./*" searches one folder only'),
    }


def run(arguments: Arguments, context: Context) -> Outcome:
    query, unsaved = _query(arguments, context), context.editor.open_texts()
    scopes = find_scopes(
        context.roots,
        arguments.path,
        arguments.glob,
        include_ignored=arguments.include_ignored,
        unsaved=unsaved,
    )
    finder = Finder(query, _ripgrep(context), unsaved, context.cancellation.check)
    report = GrepOutput(
        context.output,
        context.cancellation.check,
        arguments.output_mode,
        has_context=bool(query.context),
    )
    with contextlib.closing(finder):
        name = Namer(context.roots)
        paths = {name(path): path for scope in scopes for path in finder.candidates(scope)}
        try:
            for shown in sorted(paths):
                report.add(shown, finder.lines(paths[shown]))
        except CancelledError:
            # Not left to the engine, which would not know the secrets in the output so far.
            return evolve(stopped("Tool", "cancelled"), secrets=sorted(finder.scanner.secrets))
        finally:
            report.flush()
        symbols = report.symbols(lambda shown, size: finder.text(paths[shown], size))

    notes = [] if report.files else list(_why_no_match(arguments, scopes, query))
    assumed = [file.path for file in report.files if paths[file.path] in finder.assumed]
    if assumed or (finder.assumed and any(scope.is_file for scope in scopes)):
        notes.append(
            f"not UTF-8, so read as {query.fallback_encoding}: {first_of(assumed or [*paths], 3)};"
            " if that is wrong, give `encoding` or set fallbackEncoding"
        )
    if finder.named_binary:
        notes.append(_BINARY_NOTE)
    if finder.binary_matches:
        listed = first_of([name(path) for path in finder.binary_matches], 5)
        notes.append(
            f"binary files that match, not shown or counted: {listed}; `grep -a` reads them"
        )
    if finder.missed_files:
        notes.append(UNREADABLE_NOTE)
    if finder.scanner.windows.count and arguments.output_mode == "content":
        notes.append(_WINDOW_NOTE)
    return Outcome(
        fields={"count": sum(file.matches for file in report.files)},
        display=Summarized(None if report.files else "Found 0 matches in 0 files"),
        notes=notes,
        files=[file.path for file in report.files],
        facts=Matches(report.files, symbols=symbols, first_match=query.first_match),
        secrets=sorted(finder.scanner.secrets),
    )


def _why_no_match(arguments: Arguments, scopes: Sequence[Scope], query: Query) -> Iterator[str]:
    if any(scope.is_file for scope in scopes):
        yield "no matches"
    else:
        where = " in the files that `glob` selects" if arguments.glob else ""
        is_ignoring = any(scope.ignores for scope in scopes)
        yield f"no matches{where}; {_SKIPPED_IGNORED if is_ignoring else _SKIPPED}"
    if not (arguments.pattern.isascii() or query.encoding):
        yield f"files were read as UTF-8 or {query.fallback_encoding}; `encoding` names another"
    if r"\|" in arguments.pattern and not arguments.literal:
        yield r"`\|` matches a bar; alternatives are written a|b"
    if r"\<" in arguments.pattern and not arguments.literal:
        yield r"`\<` matches a bracket; the edge of a word is written \b"


def _query(arguments: Arguments, context: Context) -> Query:
    shows_lines = arguments.output_mode == "content"
    try:
        return Query(
            arguments.pattern,
            literal=arguments.literal,
            ignore_case=arguments.ignore_case,
            multiline=arguments.multiline,
            context=min(arguments.context, _MAX_CONTEXT_LINES) if shows_lines else 0,
            fallback_encoding=context.settings.fallback_encoding,
            encoding=codec_of(arguments.encoding),
        )
    except PatternError as error:
        advice = (
            "; literal=true searches for plain text" if str(error).startswith("invalid") else ""
        )
        raise ToolError(f"{error}{advice}") from None


def _ripgrep(context: Context) -> str | None:
    program = os.path.expanduser(context.settings.rg_path or "")
    found = None if os.path.dirname(program) else find_program(program or "rg")
    # It runs in the folder that it searches, where a relative path could name anything.
    return found or (os.path.abspath(program) if os.path.dirname(program) else None)


TOOL = Tool(
    name="grep",
    description=(
        "Search file contents; gives path:line:text, sorted. Skips .git, binary files and what"
        " .gitignore excludes, unless path names it."
    ),
    arguments=Arguments,
    run=run,
    shows_progress=False,
)
