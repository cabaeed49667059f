"""The `code_index` tool."""

from collections.abc import Sequence

from attrs import frozen

from toolgist.code.analysis import (
    Analysis,
    read_outline,
    read_outline_if_named,
    read_outline_unless_minified,
    read_words,
)
from toolgist.code.keywords import is_document
from toolgist.code.languages import language_of
from toolgist.code.query import Query
from toolgist.code.reports import (
    Definition,
    FileOutline,
    Matches,
    Outlines,
    definition_row,
    heading,
    outline_row,
)
from toolgist.core.errors import ToolError
from toolgist.core.outcome import Outcome
from toolgist.core.tool import Context, Tool
from toolgist.text.lines import count_of
from toolgist.text.patterns import PatternError
from toolgist.tools.arguments import argument
from toolgist.tools.code.rows import CodeRows, reporting
from toolgist.tools.code.sources import CodeFiles, Source
from toolgist.tools.scopes import PATH_ALIASES

__all__ = ["TOOL"]

MAX_OUTLINED_BYTES = 64 << 20
MAX_INDEXED_BYTES = 32 << 20
"""Up to here the first query indexes the tree for all later ones. In a larger tree, each query
parses only the files that hold its text."""


@frozen(kw_only=True)
class Arguments:
    path: str = argument("File or folder; default the workspace", default="", aliases=PATH_ALIASES)
    query: str = argument(
        "Only definitions whose name holds this text (total, Cart.total) or matches this regex",
        default="",
        aliases=["symbol", "name", "pattern"],
    )


def run(arguments: Arguments, context: Context) -> Outcome:
    try:
        query = Query(arguments.query)
    except PatternError as error:
        raise ToolError(f"`query` is neither a name nor a regular expression: {error}") from None
    files = CodeFiles(arguments.path, context)
    return reporting(lambda report: _index(query, files, report), context.output)


def _index(query: Query, files: CodeFiles, report: CodeRows) -> Outcome:
    sources = [
        source for source in files.sources if files.is_one_file or not is_document(source.path)
    ]
    facts: Matches | Outlines
    notes: list[str] = []
    if query.written:
        facts = _search(query, sources, files, report)
        count = len(facts.definitions)
    else:
        facts, notes = _outline(sources, files, report)
        count = sum(len(file.symbols) for file in facts.files)
    if not report.files:
        wanted = f" match {query.written}" if query.written else ""
        report.add_rows([f"No definitions{wanted} in {count_of(len(sources), 'source file')}"])
    if files.is_one_file and not report.files and not language_of(sources[0].path):
        report.add_file(files.name(sources[0]), Analysis(by_word=True))
    return Outcome(
        facts=facts,
        fields={"count": count},
        notes=[*notes, *report.notes(), *files.notes(found_any=bool(count))],
    )


def _outline(
    sources: Sequence[Source], files: CodeFiles, report: CodeRows
) -> tuple[Outlines, list[str]]:
    outlines: list[FileOutline] = []
    room = MAX_OUTLINED_BYTES
    for done, source in enumerate(sources):
        if room < 0:
            note = f"Stopped after {done} of {len(sources)} files; give a smaller `path`"
            return Outlines(outlines), [note]
        analysis = _whole(source, files)
        if symbols := analysis.symbols:
            room -= source.size
            file = FileOutline(files.name(source), symbols, analysis.by_word, report.next_line)
            report.add_file(file.path, analysis)
            report.add_rows([heading(file), *map(outline_row, symbols)])
            outlines.append(file)
    return Outlines(outlines), []


def _search(query: Query, sources: Sequence[Source], files: CodeFiles, report: CodeRows) -> Matches:
    is_large = sum(s.size for s in sources if language_of(s.path)) > MAX_INDEXED_BYTES
    definitions, words = [], []
    for source in sources:
        if is_large and query.name:
            analysis = files.analyze(source, read_outline_if_named, query.name.lower())
        else:
            analysis = _whole(source, files)
        symbols = analysis.symbols if query.may_be_in(analysis.names) else ()
        if found := [symbol for symbol in symbols if query.matches(symbol)]:
            path = files.name(source)
            report.add_file(path, analysis)
            definitions += [Definition(path, symbol, query.is_exactly(symbol)) for symbol in found]
        elif analysis.by_word and query.name:
            words.append((source, files.analyze(source, read_words, query.name)))
    definitions.sort(key=lambda definition: not definition.is_exact)
    report.add_rows(map(definition_row, definitions))
    by_word = [report.add_uses(files.name(source), found) for source, found in words if found.uses]
    return Matches(query.written, definitions, by_word)


def _whole(source: Source, files: CodeFiles) -> Analysis:
    read = read_outline if files.is_one_file else read_outline_unless_minified
    return files.analyze(source, read)


TOOL = Tool(
    name="code_index",
    description=(
        "Outline a file or folder (definitions, signatures, line ranges), or find where `query` is"
        " defined. Parses Python, JS, TS, Rust, Go, Java, C, C++, C# and Ruby; others go by word."
    ),
    arguments=Arguments,
    run=run,
)
