"""What the calls in one workspace have in common."""

from collections.abc import Callable, Sequence
from pathlib import Path

from toolgist.core.cancellation import Cancellation
from toolgist.core.editor import Editor
from toolgist.core.roots import Roots
from toolgist.core.secrets import Secrets
from toolgist.core.tool import Shared
from toolgist.present.inline import INLINE_CHARS
from toolgist.settings import Settings
from toolgist.store.reader import Reader
from toolgist.store.record import Details, Record
from toolgist.store.store import Store
from toolgist.text.clip import tail
from toolgist.text.render import Renderer
from toolgist_protocol import ToolResult

__all__ = ["Workspace"]


class Workspace:
    """`settings`, `folders` and `editor` may be replaced at any time."""

    def __init__(self, settings: Settings, folders: Sequence[Path], state: Path) -> None:
        self.settings = settings
        self.folders = [folder.resolve() for folder in folders]
        self.editor = Editor()
        self.state = state
        self.source = ""
        """The front end's name, by which editors say where a result came from."""
        self.store = Store(state)
        self.shared = Shared()
        self.on_result: list[Callable[[ToolResult, Record], None]] = []
        """Each is called on the call's thread, once its result is final and stored."""
        self._secrets = self.shared.get(Secrets)

    @property
    def roots(self) -> Roots:
        return Roots(self.folders, self.settings.extra_roots)

    @property
    def key(self) -> str:
        """The store lists this workspace's results under it."""
        return self.folders[0].as_uri()

    def model_renderer(self, details: Details | None = None) -> Renderer:
        own = details.secrets if details else ()
        masker = self._secrets.masker(own) if self.settings.mask_secrets else None
        return Renderer(
            fallback_encoding=self.settings.fallback_encoding,
            redraws=details is None or details.redraws,
            for_model=True,
            masker=masker,
        )

    def live_tail(self, record: Record, last_lines: bytes) -> str:
        """The last lines of a running call, for a list or a progress report."""
        text = self.model_renderer(record.details).render(last_lines)
        return tail("\n".join(text.rstrip("\n").split("\n")[-3:]), INLINE_CHARS)

    def model_reader(self, record: Record, cancellation: Cancellation | None = None) -> Reader:
        check = (cancellation or Cancellation()).check
        return Reader(self.store.output(record), self.model_renderer(record.details), check)
