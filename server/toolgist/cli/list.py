"""`toolgist list`."""

import json
from argparse import Namespace

from toolgist.agents.collect import collect
from toolgist.agents.pause import is_paused
from toolgist.cli.pause import PAUSED
from toolgist.cli.setup import open_engine
from toolgist.cli.table import Cell, print_table
from toolgist.cli.terminal import print_text, warn
from toolgist.engine.results import Update
from toolgist.panel.listing import ListRow, list_row
from toolgist_protocol import ListResultsResult, to_wire

__all__ = ["main"]

_HEADINGS = ("id", "time", "agent", "command", "verdict", "got", "headline")


def main(options: Namespace) -> int:
    if is_paused():
        warn(PAUSED)
    collect()
    with open_engine(options) as engine:
        records = engine.results.newest(
            options.n, everywhere=options.all, source=options.agent, only_failed=options.failed
        )
        listed = [Update(record, engine.results.entry(record)) for record in records]
    if options.json:
        print_text(json.dumps(to_wire(ListResultsResult(results=[one.entry for one in listed]))))
    elif listed:
        headings = [(heading, "dim") for heading in _HEADINGS]
        rows = [_cells(list_row(one)) for one in listed]
        print_table([headings, *rows], right=[5], may_cut=[3, 6])
    else:
        such = "such " if options.failed or options.agent else ""
        where = "" if options.all else " in this folder; --all lists those of every folder"
        warn(f"no {such}results{where}")
    return 0


def _cells(row: ListRow) -> list[Cell]:
    verdict = (row.verdict, row.colour)
    return [
        row.id,
        (row.when, "dim"),
        row.agent,
        (row.title, "bold"),
        verdict,
        row.got,
        row.headline,
    ]
