"""Open files, through the real daemon."""

import itertools
import re
import shutil

import pytest

from tests.support import Daemon

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_names = itertools.count()


def capabilities(encoding="utf-16", *, versioned=True):
    return {
        "general": {"positionEncodings": [encoding]},
        "workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": versioned}},
    }


class Document:
    """A file that is open in a small editor, which takes edits as LSP describes."""

    def __init__(self, daemon, disk, text=None, *, accepts=True, saves=None, echoes=True):
        self.daemon, self.accepts, self.saves, self.echoes = daemon, accepts, saves, echoes
        self.path = daemon.root / f"é {next(_names)}.py"
        if disk is not None:
            self.path.write_bytes(disk)
        self.text, self.version, self.edits = disk.decode() if text is None else text, 1, []
        self.notify("didOpen", languageId="python", version=1, text=self.text)
        daemon.answers["workspace/applyEdit"] = self.apply
        daemon.request("listResults")  # The daemon has now seen the file as it was opened.

    def notify(self, event, **fields):
        document = {"uri": self.path.as_uri(), **fields}
        changes = {"contentChanges": [{"text": self.text}]} if event == "didChange" else {}
        self.daemon.notify(f"textDocument/{event}", textDocument=document, **changes)

    def type(self, text):
        self.text, self.version = text, self.version + 1
        if self.echoes:
            self.notify("didChange", version=self.version)

    def apply(self, params):
        edit = params["edit"]
        if "changes" in edit:
            self.edits = edit["changes"][self.path.as_uri()]
        else:
            [change] = edit["documentChanges"]
            if change["textDocument"]["version"] not in (self.version, None):
                return {"applied": False}
            self.edits = change["edits"]
        if self.accepts:
            text = self.text
            for item in reversed(self.edits):
                start, end = (self.offset(item["range"][side]) for side in ("start", "end"))
                text = text[:start] + item["newText"] + text[end:]
            self.type(text)
            if self.saves:
                self.path.write_bytes(self.saves(text))
        return {"applied": self.accepts}

    def offset(self, position):
        codec, unit = CODECS[self.daemon.capabilities["positionEncoding"]]
        start = [0, *(end.end() for end in re.finditer("\r\n?|\n", self.text))][position["line"]]
        before = self.text[start:].encode(codec)[: position["character"] * unit]
        return start + len(before.decode(codec))

    def call(self, tool, **arguments):
        return self.daemon.tool(tool, path=self.path.name, **arguments)

    def edit(self, old, new, **more):
        return self.call("file_edit", old_string=old, new_string=new, **more)

    @property
    def both(self):
        return self.text, self.path.read_bytes()


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    root, state = tmp_path_factory.mktemp("root").resolve(), tmp_path_factory.mktemp("state")
    with Daemon(root, state, capabilities=capabilities()) as daemon:
        yield daemon


def test_reads_searches_and_outlines_see_unsaved_text(editor):
    document = Document(editor, b"def saved(): pass\n")
    document.type("def typed(): pass\n")
    assert document.call("file_read")["llmContent"] == "def typed(): pass\n"
    assert "def typed" in document.call("grep", pattern="def")["llmContent"]
    assert "def typed" in document.call("code_index")["llmContent"]
    document.notify("didClose")
    assert document.call("file_read")["llmContent"] == "def saved(): pass\n"


@pytest.mark.parametrize(
    ("encoding", "versioned"), [("utf-8", True), ("utf-16", False), ("utf-32", True)]
)
def test_an_edit_is_minimal_and_in_the_agreed_units(root, state, encoding, versioned):
    with Daemon(root, state, capabilities=capabilities(encoding, versioned=versioned)) as daemon:
        document = Document(daemon, "#\r#\x0c\r\né😀 = n1 + n1\r\n".encode())
        document.edit("n1", "n2", replace_all=True)
        [params] = daemon.sent("workspace/applyEdit")
    expected = "#\r#\x0c\r\né😀 = n2 + n2\r\n"
    assert document.both == (expected, expected.encode())
    assert [edit["newText"] for edit in document.edits] == ["2", "2"]
    assert ("documentChanges" in params["edit"]) == versioned


@pytest.mark.parametrize("echoes", [True, False])
@pytest.mark.skipif(not shutil.which("cat"), reason="needs bash and its tools")
def test_edits_join_unsaved_work_and_the_next_command_sees_them(editor, echoes):
    document = Document(editor, b"a = 1\n", "a = 1\ntyped\n", echoes=echoes)
    assert "unsaved changes to this file were saved" in document.edit("1", "2")["llmContent"]
    document.edit("2", "3")
    assert document.text == "a = 3\ntyped\n"
    assert editor.tool("bash", command=f"cat '{document.path}'")["llmContent"] == document.text


def test_saving_a_buffer_keeps_the_files_encoding(editor):
    document = Document(editor, b"# caf\xe9\r\na = 1\r\n", "# café\na = 1\nthé\n")
    document.edit("1", "2")
    assert document.path.read_bytes() == b"# caf\xe9\r\na = 2\r\nth\xe9\r\n"


def test_an_editor_that_saves_is_not_written_under(editor):
    document = Document(editor, b"a = 1\n", "a = 1\ntyped\n", saves=str.encode)
    inode = document.path.stat().st_ino
    document.edit("1", "2")
    assert (document.path.read_text(), document.path.stat().st_ino) == ("a = 2\ntyped\n", inode)


def test_the_model_is_told_of_a_format_on_save(editor):
    document = Document(editor, b"a = 1\n", saves=lambda text: text.upper().encode())
    assert "read it again" in document.edit("1", "2")["llmContent"]
    assert document.path.read_text() == "A = 2\n"


def test_a_refusal_leaves_unsaved_work_and_the_disk_alone(editor):
    document = Document(editor, b"a = 1\n", "a = 1\ntyped\n", accepts=False)
    assert "the editor refused" in document.edit("1", "2", force=True)["error"]
    assert document.both == ("a = 1\ntyped\n", b"a = 1\n")


def test_an_editor_may_leave_a_saved_file_to_the_disk(editor):
    document = Document(editor, b"a = 1\n", accepts=False)
    document.edit("1", "2")
    document.edit("2", "3")
    assert document.call("file_read")["llmContent"] == document.path.read_text() == "a = 3\n"


def test_an_edit_made_for_older_text_is_not_applied(editor):
    document = Document(editor, b"a = 1\n")

    def type_first(params):
        document.type("typed\na = 1\n")
        return document.apply(params)

    editor.answers["workspace/applyEdit"] = type_first
    assert document.edit("1", "2")["status"] == "failed"
    assert document.both == ("typed\na = 1\n", b"a = 1\n")


def test_without_apply_edit_only_a_saved_file_is_changed(daemon):
    document = Document(daemon, b"a = 1\n")
    document.type("a = 1\ntyped\n")
    assert "unsaved changes" in document.edit("1", "2", force=True)["error"]
    document.path.write_text(document.text)
    document.notify("didSave")
    document.edit("1", "2")
    assert document.path.read_text() == "a = 2\ntyped\n"
    assert not daemon.sent("workspace/applyEdit")


def test_a_write_cannot_replace_unsaved_text_that_was_not_read(editor):
    document = Document(editor, b"a\n")
    document.call("file_read")
    document.type("a\ntyped\n")
    assert "read it first" in document.call("file_write", content="b\n", force=True)["error"]
    document.call("file_read")
    document.call("file_write", content="b\ntyped\n")
    assert document.both == ("b\ntyped\n", b"b\ntyped\n")


def test_a_buffer_that_fell_behind_the_disk_is_ignored(editor):
    document = Document(editor, b"a = 1\n")
    document.path.write_bytes(b"a = 1\ncommand\n")
    document.edit("1", "2")
    assert document.path.read_text() == "a = 2\ncommand\n"


def test_nothing_is_changed_when_both_sides_have_changed(editor):
    document = Document(editor, b"a = 1\n", "a = 1\ntyped\n")
    document.path.write_bytes(b"a = 1\ncommand\n")
    assert "on disk has changed too" in document.call("file_read")["llmContent"]
    assert "changed on disk too" in document.edit("1", "2", force=True)["error"]
    assert document.both == ("a = 1\ntyped\n", b"a = 1\ncommand\n")


def test_a_buffer_with_no_file_yet_gets_one(editor):
    document = Document(editor, None, "\ufeffa = 1\n")
    document.edit("1", "2")
    assert document.both == ("\ufeffa = 2\n", b"a = 2\n")


def test_an_answer_that_says_nothing_changes_no_unsaved_file(editor):
    document = Document(editor, b"a = 1\n", "a = 1\ntyped\n")
    editor.answers["workspace/applyEdit"] = lambda _: None
    assert "did not confirm" in document.edit("1", "2")["error"]
    assert document.path.read_text() == "a = 1\n"


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 5), ("utf-16", 3), ("utf-32", 2)])
def test_changes_that_come_as_ranges_are_applied_as_ranges(root, state, encoding, column):
    def change(start, end, text):
        sides = [{"line": line, "character": character} for line, character in (start, end)]
        return {"range": {"start": sides[0], "end": sides[1]}, "text": text}

    with Daemon(root, state, capabilities=capabilities(encoding)) as daemon:
        document = Document(daemon, "a\fb\r\n😀 old\nend".encode())
        daemon.notify(
            "textDocument/didChange",
            textDocument={"uri": document.path.as_uri(), "version": 2},
            contentChanges=[change((1, column), (1, 99), "new"), change((9, 0), (9, 0), "!")],
        )
        read = daemon.tool("file_read", path=document.path.name)
    assert read["uiContent"] == "a\fb\r\n😀 new\nend!"
