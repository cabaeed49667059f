"""What a tool is, what it is given, and what it gives back."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from attrs import frozen

from toolgist.core.cancellation import Cancellation
from toolgist.core.editor import Editor
from toolgist.core.outcome import Outcome
from toolgist.core.roots import Roots
from toolgist.settings import Permission, Settings

__all__ = ["Context", "HostOutput", "Job", "Jobs", "Shared", "Sink", "Tool"]

A = TypeVar("A")
T = TypeVar("T")


class Sink(Protocol):
    def write(self, data: bytes | str) -> None:
        """Adds to the call's full output, which streams to disk."""


class Job(ABC):
    """Work that may go on after its call has been answered."""

    secrets: Sequence[str] = ()
    """Those that the engine masks in its output, for other calls that show some of that."""

    @abstractmethod
    def wait(self) -> Outcome:
        """Blocks until there is something to reply. After `running` it is called again."""

    @abstractmethod
    def stop(self) -> bool:
        """Ends the processes that outlived the work. Returns whether there were any."""


class Jobs(Protocol):
    def stop(self, result_id: str) -> str:
        """Stops the call that has this result id, and gives its ending and its last lines."""

    def find(self, result_id: str) -> Job | None:
        """Raises `ToolError` unless that call is still running here."""

    def wait_for(
        self, result_id: str, pattern: str, offset: int | None, until: float, cancel: Cancellation
    ) -> tuple[int, str]:
        """Blocks until a line matches, the run ends or `time.monotonic()` passes `until`.

        It looks from `offset`, or else from the first line that the model has not been given.
        Returns that line's number, and a note on how the wait ended.
        """


class Shared:
    """State that outlives a call: one instance of each class, closed with the daemon."""

    def __init__(self) -> None:
        self._instances: dict[type, Any] = {}
        self._lock = threading.Lock()

    def get(self, cls: type[T]) -> T:
        with self._lock:
            if cls not in self._instances:
                self._instances[cls] = cls()
            instance: T = self._instances[cls]
        return instance

    def close(self) -> None:
        for instance in list(self._instances.values()):
            if hasattr(instance, "close"):
                instance.close()


@frozen(kw_only=True)
class Context:
    output: Sink
    settings: Settings
    roots: Roots
    editor: Editor
    cancellation: Cancellation
    shared: Shared
    jobs: Jobs
    store_folder: Path
    reply_by: float
    """On the clock of `time.monotonic`, when a host that gives up on slow calls needs a reply."""
    hide: Callable[[Sequence[str]], None] = lambda _: None
    """Masks these values in the call's output from now on, even while it runs."""


class HostOutput(NamedTuple):
    """What a host's own tool gave, under the name of one of ours."""

    arguments: Mapping[str, Any]
    start: str
    lines: int
    is_object: bool
    """The text is a JSON object, not an output that one held."""


@frozen(kw_only=True)
class Tool(Generic[A]):
    name: str
    description: str
    arguments: type[A]
    run: Callable[[A, Context], Outcome | Job]
    """Blocks, on a thread of its own. Raises `ToolError` to fail."""
    permission: Permission | None = None
    """A tool that needs none is read-only."""
    is_configured: Callable[[Settings], bool] = lambda _: True
    command: Callable[[A, Context], tuple[str, Path]] | None = None
    """For a tool that runs a shell command: its text, and the folder that it starts in."""
    preview: Callable[[A, Context], str] | None = None
    """For a tool that writes: the diff that it would make, for a person who is asked."""
    from_host: Callable[[Outcome, HostOutput], Outcome] | None = None
    """Completes the outcome of a `formatResult` that bears this tool's name."""
    has_output: bool = True
    """Otherwise it shows another result's, and is stored only if it fails."""
    shows_progress: bool = True
    """False for a tool that comes across secrets as it goes, and names them only at its end."""
