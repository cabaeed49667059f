"""Run, store, summarize, present: everything that the front ends share."""

from toolgist.engine.engine import Engine

__all__ = ["Engine"]
