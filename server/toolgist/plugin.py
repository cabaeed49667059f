"""All that another package needs to add a tool or a summarizer. See docs/extending.md."""

from toolgist.core.errors import ToolError
from toolgist.core.outcome import Outcome
from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.core.tool import Context, Tool
from toolgist.tools.arguments import argument
from toolgist_protocol import Finding

__all__ = [
    "Context",
    "Evidence",
    "Excerpt",
    "Finding",
    "Outcome",
    "Row",
    "Subject",
    "Summary",
    "Tool",
    "ToolError",
    "argument",
]
