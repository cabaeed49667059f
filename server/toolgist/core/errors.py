"""How a tool fails."""

from collections.abc import Sequence

__all__ = ["ToolError"]


class ToolError(Exception):
    """`message` is one line that names the cause; `detail` becomes the call's output."""

    def __init__(self, message: str, detail: str = "", *, secrets: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.detail = detail
        self.secrets = secrets
