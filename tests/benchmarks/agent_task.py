"""The tokens and the modelled cost of the 60-turn task: raw, in summary mode and in brief mode.

python -m tests.benchmarks.agent_task
"""

import asyncio
import contextlib
import io
import random
import tempfile
from pathlib import Path

from tests.examples.replay import WINDOW_TOKENS, Model, count_exactly
from tests.examples.task import RAW, UNLIMITED, make_project, run_task, script
from toolgist.text.tokens import saved_percent, token_counter


def measure() -> list[tuple[str, float, str]]:
    raw = _run(RAW, window=UNLIMITED, max_tokens=UNLIMITED)
    raw_tokens = _tokens(raw.results)
    figures = [
        ("raw: tokens of tool output", raw_tokens, ""),
        ("raw: largest request, tokens", raw.largest_request, f"> {WINDOW_TOKENS}"),
        ("raw: cost of the input, in uncached tokens", round(raw.cost), ""),
        ("raw: error of the default estimate, %", _estimate_error(raw.results), ""),
    ]
    for tool in ("bash", "grep", "file_read"):
        results = [
            texts for step, texts in zip(raw.script, raw.results, strict=True) if step.tool == tool
        ]
        figures.append((f"raw: error of the estimate for {tool}, %", _estimate_error(results), ""))
    figures.append(("error of the estimate for a service's log, %", _estimate_error([_log()]), ""))
    kept = _run({}, window=UNLIMITED, max_tokens=UNLIMITED)
    figures += [
        ("summary, never retired: largest request, tokens", kept.largest_request, ""),
        ("summary, never retired: cost of the input", round(kept.cost), ""),
    ]
    for mode in ("summary", "brief"):
        model = _run({"mode": mode})
        tokens = _tokens(model.results)
        # Durations differ from run to run, so a result that passed whole is known by its notice.
        cut = [step for step, texts in enumerate(model.results) if "read_output(" in texts[0]]
        raw_cut, sent_cut = (_tokens([run.results[step] for step in cut]) for run in (raw, model))
        figures += [
            (f"{mode}: tokens of tool output, recalls included", tokens, ""),
            (f"{mode}: saved, %", saved_percent(raw_tokens, tokens), ""),
            (f"{mode}: results that were cut, of {len(model.results)}", len(cut), ""),
            (f"{mode}: saved on those alone, %", saved_percent(raw_cut, sent_cut), ""),
            (f"{mode}: turns spent on recalls", model.recalls, ""),
            (f"{mode}: largest request, tokens", model.largest_request, f"<= {WINDOW_TOKENS}"),
            (f"{mode}: changes to the prefix", model.prefix_changes, "<= 5"),
            (f"{mode}: cost of the input", round(model.cost), "<= 100000"),
            (f"{mode}: error of the default estimate, %", _estimate_error(model.results), ""),
        ]
    return figures


def _run(settings, window=WINDOW_TOKENS, **limits):
    model = Model(script(), window)
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        root = Path(folder, "project")
        make_project(root)
        asyncio.run(run_task(model, root, Path(folder, "state"), settings, **limits))
    return model


def _log():
    """Made up, and heavy with times and hashes, which the task's outputs have few of."""
    pick = random.Random(0).randrange
    line = "2025-03-14T09:{:02}:{:02}.{:03}Z INFO request {:016x} GET /orders/{} 200 in {} ms\n"
    limits = (60, 60, 1000, 1 << 64, 10**6, 900)
    return ["".join(line.format(*map(pick, limits)) for _ in range(1000))]


def _tokens(results, count=count_exactly):
    return sum(count(text) for texts in results for text in texts)


def _estimate_error(results):
    return round(100 * _tokens(results, token_counter(None)) / _tokens(results) - 100, 1)


if __name__ == "__main__":
    for what, figure, target in measure():
        print(f"{what:52} {figure:>10,}  {target}")
