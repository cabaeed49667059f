"""Checks a summary against the rules of docs/summaries.md. It imports nothing of the product."""

from tests.summarize.truth.reading import findings

__all__ = ["findings"]
