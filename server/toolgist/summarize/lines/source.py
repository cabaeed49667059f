"""What a line of source code, or its path, is at a glance, in any common language."""

import re

__all__ = ["DEFINITION", "IMPORT_OR_COMMENT", "SECONDARY_PATH"]

DEFINITION = re.compile(
    r"\s*+(?:(?:pub(?:\(\w+\))?|export|default|async|public|private|protected|static|final"
    r"|abstract|const) ){0,4}"
    r"(?:(?P<callable>def|fn|func|function)|class|struct|enum|interface|trait|type)"
    r" (?:\([^()]{1,60}\) )?(?P<name>[A-Za-z_]\w*)(?! [a-z]+ [a-z]+ )"
)
IMPORT_OR_COMMENT = re.compile(
    r"\s*+(?:import |from \S+ import |use [\w:]+|using [\w.]+;|#|//|/\*|\* |>>> |$)"
)
SECONDARY_PATH = re.compile(
    r"(?i)(?:^|/)(?:tests?|docs?|spec|fixtures|examples)/|[._]test\.|\.(?:md|rst|txt)$"
)
"""Tests and documents."""
