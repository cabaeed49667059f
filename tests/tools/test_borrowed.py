"""Calls as models write them for other agents' tools."""

import re

import pytest

from toolgist.core.errors import ToolError
from toolgist.tools.arguments import parse_arguments
from toolgist.tools.registry import find_tool

REQUIRED = {
    "bash": {"command": "ls"},
    "file_read": {"path": "a"},
    "file_write": {"path": "a", "content": ""},
    "file_edit": {"path": "a", "old_string": "b", "new_string": ""},
    "grep": {"pattern": "a"},
    "read_output": {"id": "a"},
    "http_request": {"url": "a"},
}


def parsed(tool, given):
    return parse_arguments(tool, find_tool(tool).arguments, {**REQUIRED[tool], **given})


@pytest.mark.parametrize(
    ("tool", "given", "meant"),
    [
        ("bash", {"Description": "a", "task_progress": "b", "requires_approval": "false"}, {}),
        ("bash", {"timeout": "30"}, {"timeout_seconds": 30}),
        ("bash", {"timeout": 1800}, {"timeout_seconds": 1800}),
        ("bash", {"timeout": 120000}, {"timeout_seconds": 120}),
        ("bash", {"timeout": "2m"}, {"timeout_seconds": 120}),
        ("bash", {"timeout_seconds": "500ms"}, {"timeout_seconds": 0.5}),
        ("bash", {"timeoutMs": 2000}, {"timeout_seconds": 2}),
        ("bash", {"timeout": "", "run_in_background": True}, {"background": True}),
        ("bash", {"command": ["bash", "-lc", "a | b"]}, {"command": "bash -lc 'a | b'"}),
        ("http_request", {"timeout": 30000, "format": "markdown"}, {"timeout_seconds": 30}),
        ("file_read", {"end_line": "24", "start_line": 20}, {"offset": 20, "limit": 5}),
        ("file_read", {"endLine": 5, "limit": 5}, {"limit": 5}),
        ("file_read", {"offset": 0, "end_line": -1}, {"offset": 0}),
        ("file_read", {"view_range": [20, 24]}, {"offset": 20, "limit": 5}),
        ("file_read", {"view_range": [20, -1]}, {"offset": 20}),
        ("file_read", {"offset": "", "limit": "", "encoding": ""}, {}),
        ("read_output", {"start_line": 3, "end_line": 3}, {"offset": 3, "limit": 1}),
        ("file_write", {"append": False, "overwrite": True}, {}),
        ("file_edit", {"expected_replacements": 1, "dryRun": False}, {}),
        ("grep", {"-i": True, "-n": True, "output_mode": "content"}, {"ignore_case": True}),
        ("grep", {"-A": 5, "-B": 2, "-C": 1}, {"context": 5}),
        ("grep", {"case_sensitive": "false"}, {"ignore_case": True}),
        ("grep", {"isRegexp": False, "include": ["*.py"]}, {"literal": True, "glob": "*.py"}),
    ],
)
def test_what_can_mean_only_one_thing_is_taken(tool, given, meant):
    assert parsed(tool, given) == find_tool(tool).arguments(**{**REQUIRED[tool], **meant})


@pytest.mark.parametrize(
    ("tool", "given", "problem"),
    [
        ("bash", {"timeout": 5000}, "`timeout` could be seconds or milliseconds"),
        ("bash", {"timeout": "soon"}, "`timeout` must be a number"),
        ("bash", {"timeout": 1, "timeout_seconds": 2}, "`timeout_seconds` is given twice"),
        ("bash", {"command": ["ls", "|", "wc"]}, "`command` must be one string"),
        ("bash", {"command": ["cd a", "ls"]}, "`command` must be one string"),
        ("bash", {"requires_approval": True}, "`requires_approval` cannot be honoured"),
        ("bash", {"env": {"A": "1"}}, "unknown argument `env`"),
        ("file_read", {"start_line": 5, "end_line": 4}, "`end_line` ends before line 5"),
        ("file_read", {"end_line": 9, "limit": 2}, "`limit` is given twice"),
        ("file_read", {"view_range": [1]}, "`view_range` must be the first and the last line"),
        ("file_write", {"append": True}, "`append` cannot be honoured"),
        ("file_write", {"overwrite": False}, "`overwrite` cannot be honoured"),
        ("file_edit", {"dry_run": True}, "`dry_run` cannot be honoured"),
        ("grep", {"recursive": False}, "`recursive` cannot be honoured"),
        ("grep", {"-v": True}, "unknown argument `-v`"),
        ("grep", {"-i": True, "case_sensitive": True}, "`ignore_case` is given twice"),
        ("grep", {"exclude": "{a"}, "`exclude` is not a glob"),
    ],
)
def test_what_would_change_the_result_fails(tool, given, problem):
    with pytest.raises(ToolError, match=re.escape(problem)):
        parsed(tool, given)
