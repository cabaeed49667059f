"""Output that is data rather than a run: files, searches, listings, git, tables, JSON and logs."""

from toolgist.summarize.data.dispatch import summarize, summarize_quoted

__all__ = ["summarize", "summarize_quoted"]
