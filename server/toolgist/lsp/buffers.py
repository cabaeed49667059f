"""The files that the editor has open: their unsaved text, and edits to them."""

import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import define
from lsprotocol import types
from pygls.uris import to_fs_path

from toolgist.core.cancellation import Cancellation
from toolgist.core.editor import Answer, Editor, OpenFile, Splice
from toolgist.files.buffer import Buffer
from toolgist.files.splices import apply_splices
from toolgist.lsp.positions import changed, text_edits
from toolgist.lsp.server import Server
from toolgist.text.decode import valid

__all__ = ["register"]

EDIT_LABEL = "toolgist"
_ANSWER_SECONDS = 30
_ECHO_SECONDS = 1
"""Editors send `didChange` a moment after they have answered."""
_BOM = "\ufeff"


@define
class _Document:
    uri: str
    buffer: Buffer
    version: int | None
    """`None` after an edit that the client has not reported back."""
    has_bom: bool
    reported: str
    """The text as the client last gave it, which its next change starts from."""


class _Deadline(Cancellation):
    """Later writes wait for this one, so a client that never answers must not hold it for ever."""

    def __init__(self, call: Cancellation) -> None:
        super().__init__()
        self._call = call
        self._end = time.monotonic() + _ANSWER_SECONDS

    @property
    def cancelled(self) -> bool:
        return self._call.cancelled or time.monotonic() > self._end


class Buffers(Editor):
    """The event loop reports changes; tools read and edit from their own threads."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._documents: dict[str, _Document] = {}
        self._changed = threading.Condition()

    def open_texts(self) -> Mapping[Path, str]:
        with self._changed:
            buffers = [document.buffer for document in self._documents.values()]
            for buffer in buffers:
                buffer.look_at_disk()
            return {buffer.path: buffer.text for buffer in buffers if buffer.is_unsaved}

    def open_file(self, path: Path) -> OpenFile | None:
        with self._changed:
            if document := self._find(path):
                buffer = document.buffer
                return OpenFile(
                    text=buffer.text,
                    is_unsaved=buffer.is_unsaved,
                    is_in_conflict=buffer.is_in_conflict,
                )
        return None

    def apply(
        self, path: Path, text: str, splices: Sequence[Splice], cancellation: Cancellation
    ) -> Answer:
        workspace = self._server.client_capabilities.workspace
        if not (workspace and workspace.apply_edit):
            return "unsupported"
        with self._changed:
            document = self._find(path)
            if document is None or document.buffer.text != text:
                return "declined"
            is_versioned = workspace.workspace_edit and workspace.workspace_edit.document_changes
            edit = self._edit(document, splices, is_versioned=bool(is_versioned))
        params = types.ApplyWorkspaceEditParams(edit, EDIT_LABEL)
        answer = self._server.ask_client(
            types.WORKSPACE_APPLY_EDIT, params, _Deadline(cancellation)
        )
        if answer is None or not answer.applied:
            return "declined" if answer else "unanswered"
        with self._changed:
            if not self._changed.wait_for(lambda: document.buffer.text != text, _ECHO_SECONDS):
                document.buffer.change(apply_splices(text, splices))
                document.version = None
        return "applied"

    def update(self, uri: str, version: int | None, source: str) -> None:
        path = to_fs_path(uri) if uri.startswith("file:") else None
        if not path or "\0" in path:
            return
        source = valid(source)
        text, has_bom = source.removeprefix(_BOM), source.startswith(_BOM)
        with self._changed:
            if known := self._documents.get(uri):
                known.buffer.change(text)
                known.version, known.has_bom, known.reported = version, has_bom, source
            else:
                fallback = self._server.engine.settings.fallback_encoding
                buffer = Buffer(self._server.engine.roots.real(path), text, fallback)
                self._documents[uri] = _Document(uri, buffer, version, has_bom, source)
            self._changed.notify_all()

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        with self._changed:
            if known := self._documents.get(uri):
                source = known.reported
                for change in params.content_changes:
                    source = valid(changed(source, change, self._server.position_encoding))
                self.update(uri, params.text_document.version, source)

    def save(self, uri: str) -> None:
        with self._changed:
            if document := self._documents.get(uri):
                document.buffer.mark_saved()

    def close(self, uri: str) -> None:
        with self._changed:
            self._documents.pop(uri, None)

    def _find(self, path: Path) -> _Document | None:
        """A file may be open twice, through a symlink; the copy with unsaved work counts."""
        documents = [item for item in self._documents.values() if item.buffer.path == path]
        for document in documents:
            document.buffer.look_at_disk()
        return max(documents, key=lambda item: item.buffer.is_unsaved, default=None)

    def _edit(
        self, document: _Document, splices: Sequence[Splice], *, is_versioned: bool
    ) -> types.WorkspaceEdit:
        bom = _BOM if document.has_bom else ""
        edits = text_edits(
            bom + document.buffer.text,
            [Splice(start + len(bom), end + len(bom), text) for start, end, text in splices],
            self._server.position_encoding,
        )
        if not is_versioned:
            return types.WorkspaceEdit(changes={document.uri: edits})
        identifier = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(identifier, edits)])


def register(server: Server) -> None:
    buffers = server.engine.editor = Buffers(server)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        buffers.update(document.uri, document.version, document.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def edited(params: types.DidChangeTextDocumentParams) -> None:
        buffers.change(params)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        buffers.save(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        buffers.close(params.text_document.uri)
