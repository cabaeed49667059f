"""`make bench`; or `python -m tests.benchmarks NAME...` for some of them."""

import importlib
import sys

from tests.benchmarks.harness import report

NAMES = [
    "latency",
    "adapters",
    "volume",
    "shapes",
    "search",
    "edits",
    "code_index",
    "scaling",
    "summaries",
    "agent_task",
]

for name in sys.argv[1:] or NAMES:
    print(f"\n{name}")
    report(importlib.import_module(f"tests.benchmarks.{name}").measure())
