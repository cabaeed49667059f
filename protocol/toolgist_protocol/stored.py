"""Params and results of the requests that read the store."""

from attrs import field, frozen

from toolgist_protocol.bounds import AtLeast
from toolgist_protocol.results import Tokens

__all__ = [
    "ClearProblemsParams",
    "ClearProblemsResult",
    "GetDocumentLinesParams",
    "GetDocumentLinesResult",
    "GetResultParams",
    "GetStatsParams",
    "GetStatsResult",
    "ListResultsParams",
    "ListResultsResult",
    "OutputMatch",
    "ReadOutputParams",
    "ReadOutputResult",
    "RecalledCommand",
    "ResultChanged",
    "ResultEntry",
    "Savings",
    "SearchOutputParams",
    "SearchOutputResult",
    "Stretch",
]


@frozen(kw_only=True)
class ReadOutputParams:
    id: str
    offset: int = field(default=1, validator=AtLeast(1))
    column: int = field(default=1, validator=AtLeast(1))
    limit: int | None = field(default=None, validator=AtLeast(1))
    ansi: bool = False


@frozen(kw_only=True)
class ReadOutputResult:
    text: str
    total_lines: int
    next_offset: int | None
    next_column: int | None
    done: bool


@frozen(kw_only=True)
class SearchOutputParams:
    id: str
    pattern: str
    limit: int = field(default=1000, validator=AtLeast(0))
    offset: int = field(default=1, validator=AtLeast(1))
    backward: bool = False


@frozen(kw_only=True)
class OutputMatch:
    line: int
    column: int
    text: str


@frozen(kw_only=True)
class SearchOutputResult:
    matches: list[OutputMatch]
    total: int


@frozen(kw_only=True)
class GetResultParams:
    id: str


@frozen(kw_only=True)
class ListResultsParams:
    limit: int = field(default=100, validator=AtLeast(0))


@frozen(kw_only=True)
class ResultEntry:
    id: str
    tool_call_id: str
    tool: str
    call: str
    inline: str
    status: str
    uri: str
    started_at: str
    source: str = ""
    kind: str = "other"
    title: str = ""
    headline: str = ""
    duration_ms: int = 0
    lines: int = 0
    tail: str = ""
    tokens: Tokens | None = None
    own: bool = False


@frozen(kw_only=True)
class ResultChanged:
    entry: ResultEntry
    source: str


@frozen(kw_only=True)
class ListResultsResult:
    results: list[ResultEntry]


@frozen(kw_only=True)
class ClearProblemsParams:
    pass


@frozen(kw_only=True)
class ClearProblemsResult:
    cleared: int


@frozen(kw_only=True)
class GetDocumentLinesParams:
    uri: str


@frozen(kw_only=True)
class Stretch:
    """Rows of a document that show consecutive lines of the output."""

    row: int
    line: int
    count: int


@frozen(kw_only=True)
class GetDocumentLinesResult:
    stretches: list[Stretch]
    total_lines: int
    whole: bool


@frozen(kw_only=True)
class GetStatsParams:
    pass


@frozen(kw_only=True)
class Savings:
    calls: int
    ui_tokens: int
    llm_tokens: int
    recall_tokens: int
    saved_percent: float
    baseline_tokens: int = 0
    saved_tokens: int = 0
    unmeasured_calls: int = 0
    summarized: int = 0
    recalled: int = 0
    rescued: int = 0


@frozen(kw_only=True)
class RecalledCommand:
    """A command whose summaries were followed by `read_output`."""

    command: str
    calls: int
    recalled: int


@frozen(kw_only=True)
class GetStatsResult:
    total: Savings
    by_tool: dict[str, Savings]
    most_recalled: list[RecalledCommand]
    by_source: dict[str, Savings] = field(factory=dict)
    by_day: dict[str, Savings] = field(factory=dict)
