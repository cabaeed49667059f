"""`toolgist stats`."""

import json
from argparse import Namespace
from collections.abc import Sequence

from toolgist.agents.collect import collect
from toolgist.cli.setup import open_engine
from toolgist.cli.terminal import paint, print_text
from toolgist_protocol import GetStatsResult, Savings, to_wire

__all__ = ["main"]

_HEADINGS = ("tool", "calls", "full tokens", "sent", "recalled", "saved")


def main(options: Namespace) -> int:
    collect()
    with open_engine(options) as engine:
        stats = engine.results.stats()
    print_text(json.dumps(to_wire(stats)) if options.json else "\n".join(_report(stats)))
    return 0


def _report(stats: GetStatsResult) -> list[str]:
    if not stats.total.calls:
        return ["No calls yet, so no tokens saved. Try: toolgist run -- CMD..."]
    largest_first = sorted(stats.by_tool.items(), key=lambda item: -item[1].ui_tokens)
    rows = [_row(name, savings) for name, savings in [*largest_first, ("total", stats.total)]]
    headings, *tools, total = _aligned([_HEADINGS, *rows])
    lines = [paint(headings, "dim"), *tools, paint(total, "bold")]
    if stats.most_recalled:
        lines += ["", paint("Summaries most often followed by read_output:", "dim")]
        lines += [
            f"  {item.recalled} of {item.calls}  {item.command}" for item in stats.most_recalled
        ]
    return lines


def _row(name: str, savings: Savings) -> Sequence[str]:
    counts = (savings.calls, savings.ui_tokens, savings.llm_tokens, savings.recall_tokens)
    return [name, *(f"{count:,}" for count in counts), f"{savings.saved_percent}%"]


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Names to the left, figures to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join([name.ljust(first), *map(str.rjust, figures, widths)]) for name, *figures in rows
    ]
