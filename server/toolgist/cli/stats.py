"""`toolgist stats`."""

import json
import re
import time
from argparse import Namespace
from collections.abc import Mapping
from datetime import date, datetime, timedelta

from toolgist.agents.collect import collect
from toolgist.cli.setup import fail, open_engine
from toolgist.cli.table import Cell, print_table
from toolgist.cli.terminal import paint, print_text
from toolgist.panel.listing import printable
from toolgist.store.record import FRONT_ENDS
from toolgist.text.lines import count_of
from toolgist_protocol import GetStatsResult, Savings, to_wire

__all__ = ["main"]

_HEADINGS = ("calls", "without us", "with us", "saved", "")
_UNIT_SECONDS = {"m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_DAYS_AGO = {"today": 0, "yesterday": 1}
_USUAL_DAYS = 7


def main(options: Namespace) -> int:
    since = _time_of(options.since) if options.since is not None else 0
    collect()
    with open_engine(options) as engine:
        stats = engine.results.stats(since)
    if options.json:
        print_text(json.dumps(to_wire(stats)))
    elif stats.total.calls:
        _print_tokens(stats, all_days=options.since is not None)
        _print_findings(stats)
    elif options.since:
        print_text(f"No calls since {options.since}.")
    else:
        print_text("No calls yet, so no tokens saved. Try: toolgist run -- CMD...")
    return 0


def _time_of(when: str) -> float:
    when = when.strip().lower()
    if ago := re.fullmatch(r"(\d{1,9}) ?([mhdw])", when):
        return time.time() - int(ago[1]) * _UNIT_SECONDS[ago[2]]
    if when in _DAYS_AGO:
        when = (date.today() - timedelta(_DAYS_AGO[when])).isoformat()
    try:
        return datetime.fromisoformat(when.upper()).timestamp()
    except (ValueError, OverflowError, OSError):
        fail(f"--since takes 30m, 12h, 7d, 2w, today, yesterday or 2026-03-01, not {when!r}")


def _print_tokens(stats: GetStatsResult, *, all_days: bool) -> None:
    days = list(stats.by_day.items())[::-1]
    sections = {
        "agent": _largest_first(stats.by_source),
        "tool": _largest_first(stats.by_tool),
        "day": days if all_days else days[:_USUAL_DAYS],
    }
    rows: list[list[Cell]] = []
    for title, parts in sections.items():
        rows.append([(heading, "dim") for heading in (title, *_HEADINGS)])
        rows += [_row(printable(name) or "-", savings) for name, savings in parts]
        rows.append([""] * len(rows[0]))
    rows.append(_row(("total", "bold"), stats.total))
    print_table(rows, right=range(1, len(rows[0])), may_cut=[0])
    notes = [
        "",
        "In tokens. With us: what the model got, and what it then read back.",
        "Without us: what the agent alone would have shown it.",
    ]
    if not stats.by_source.keys().isdisjoint(FRONT_ENDS):
        notes.append("For a call with no agent, it is the whole output.")
    if unmeasured := stats.total.unmeasured_calls:
        results = count_of(unmeasured, "result")
        notes.append(f"Counted apart, in no saving: {results} stored without that figure.")
    print_text("\n".join(note and paint(note, "dim") for note in notes))


def _print_findings(stats: GetStatsResult) -> None:
    total = stats.total
    if total.summarized:
        print_text(f"\nSummarized: {total.summarized:,} of {count_of(total.calls, 'result')}")
        print_text(f"  {total.rescued:,} held a failure that the agent's own cut would have lost")
        print_text(f"  {total.recalled:,} had to be read back")
    if stats.most_recalled:
        print_text("\nMost often read back:")
        rows = [
            [f"  {one.recalled} of {one.calls}", printable(one.command)]
            for one in stats.most_recalled
        ]
        print_table(rows, may_cut=[1])


def _largest_first(parts: Mapping[str, Savings]) -> list[tuple[str, Savings]]:
    return sorted(parts.items(), key=lambda part: -part[1].baseline_tokens)


def _row(name: Cell, savings: Savings) -> list[Cell]:
    """Its figures add up, so they leave out the results that are counted apart."""
    if savings.unmeasured_calls == savings.calls:
        return [name, f"{savings.calls:,}", *["-"] * 4]
    baseline, saved = savings.baseline_tokens, savings.saved_tokens
    colour = "red" if saved < 0 else "green" if saved else ""
    counts = (savings.calls, baseline, baseline - saved)
    percent = f"{savings.saved_percent}%" if baseline else "-"
    return [name, *(f"{count:,}" for count in counts), (f"{saved:,}", colour), (percent, colour)]
