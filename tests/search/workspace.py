import os
import re

from tests.support import execute, full_output


def write(root, files):
    for name, content in files.items():
        path = root / os.fsdecode(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def lines_of(engine, tool, /, **arguments):
    """The full output of a call that succeeds."""
    result = execute(engine, tool, **arguments)
    assert result.success, result.error
    return full_output(engine, result.id).split("\n")[:-1]


def grep(engine, pattern, **arguments):
    return lines_of(engine, "grep", pattern=pattern, **arguments)


def files_with(engine, pattern, **arguments):
    return list(
        dict.fromkeys(re.split(r":\d+:", row)[0] for row in grep(engine, pattern, **arguments))
    )
