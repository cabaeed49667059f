"""The one place that picks a summarizer."""

import importlib
import logging

from attrs import evolve

from toolgist import extensions
from toolgist.catalog import entry_for
from toolgist.core.cancellation import CancelledError
from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.summarize.explain import record

__all__ = ["summarize"]

logger = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "toolgist.summarizers"


def summarize(subject: Subject) -> Summary | None:
    """Returns `None` if the summarizer that was picked raised, or was cancelled."""
    summary = _from_another_package(subject) or _from_our_own(subject)
    if summary:
        record(subject.output, summary)
    return summary


def _from_our_own(subject: Subject) -> Summary | None:
    own = entry_for(subject.tool).summarizer
    for module in [*([f"tools.{own}"] if own else []), "command"]:
        name = module.rpartition(".")[2]
        try:
            summary: Summary | None = importlib.import_module(f"{__package__}.{module}").summarize(
                subject
            )
        except CancelledError:
            break
        except Exception:
            logger.warning("the %s summarizer failed", name, exc_info=True)
            break
        if summary:
            return evolve(summary, name=summary.name or name)
    return None


def _from_another_package(subject: Subject) -> Summary | None:
    for name, summarizer in extensions.load(ENTRY_POINT_GROUP).items():
        try:
            if (summary := summarizer(subject)) is not None:
                return _checked(summary, name)
        except CancelledError:
            break
        except Exception:
            logger.warning("the %s summarizer failed", name, exc_info=True)
    return None


def _checked(summary: object, name: str) -> Summary:
    """Raises here, where the fault has a name, for what would otherwise fail in the packer."""
    if not isinstance(summary, Summary):
        raise TypeError(f"expected a Summary or None, not {type(summary).__name__}")
    evidence = list(summary.evidence)
    rows = [row for piece in evidence for row in piece.rows]
    texts = [summary.headline, *summary.telling, *summary.files, *(row.text for row in rows)]
    texts += [finding.message for finding in summary.findings]
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("a headline, a row, a file, a message or a line of `telling` is not a str")
    return evolve(summary, evidence=evidence, name=summary.name or name)
