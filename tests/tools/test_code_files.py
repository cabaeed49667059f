"""What `code_index` and `find_references` share: which files they read, and when again."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import make_engine
from toolgist.code import analysis
from toolgist.core.cancellation import Cancellation
from toolgist.core.editor import Editor
from toolgist.tools.code import sources as code_files
from toolgist_protocol import ExecuteToolParams


@pytest.fixture(params=["code_index", "find_references"])
def params(request):
    field = "query" if request.param == "code_index" else "symbol"
    return ExecuteToolParams(tool=request.param, arguments={field: "café"})


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files that are parsed, with no file too fresh to be remembered."""
    names, parse = [], analysis.parse
    monkeypatch.setattr(code_files, "_TICK_NS", -1)
    monkeypatch.setattr(code_files, "_COARSE_TICK_NS", -1)

    def counted(path, *rest):
        names.append(os.path.basename(path))
        return parse(path, *rest)

    monkeypatch.setattr(analysis, "parse", counted)
    return names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_any_encoding_reads_the_same(root, state, params, encoding):
    (root / "a.py").write_bytes("# \x0c\r\ndef café(): pass\r\n".encode(encoding))
    engine = make_engine(root, state, fallbackEncoding="cp1252")
    text = engine.execute(params).llm_content
    engine.close()
    assert "2: " in text
    assert "def café()" in text


def test_only_a_file_that_changed_is_parsed_again(engine, root, params, parsed):
    for name in ("a.py", "b.py", "c.py"):
        (root / name).write_text("def café(): pass\n", "utf-8")
    engine.execute(params)
    (root / "b.py").write_text("def café(milk): pass\n", "utf-8")
    (root / "c.py").unlink()
    result = engine.execute(params)
    assert parsed == ["a.py", "b.py", "c.py", "b.py"]
    assert "milk" in result.llm_content
    assert result.metadata.files == ["a.py", "b.py"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps no time of the last change")
def test_a_rewrite_that_keeps_size_and_date_is_seen(engine, root, params):
    for number in range(10):
        (root / "a.py").write_text(f"def café(n{number}): pass\n", "utf-8")
        os.utime(root / "a.py", (0, 0))
        assert f"n{number}" in engine.execute(params).llm_content


def test_unsaved_text_takes_the_place_of_the_file(root, state, params, parsed):
    class Open(Editor):
        def open_texts(self):
            return texts

    (root / "a.py").write_text("def café(saved): pass\n", "utf-8")
    texts = {root / "a.py": "def café(edited): pass", root / "new.py": "def café(new): pass"}
    texts[root.parent / "outside.py"] = "def café(outside): pass"
    engine = make_engine(root, state, Open())
    result = engine.execute(params)
    assert result.metadata.files == ["a.py", "new.py"]
    assert "edited" in result.llm_content
    texts[root / "a.py"] = "def café(second): pass"
    assert "second" in engine.execute(params).llm_content
    texts.clear()
    assert "saved" in engine.execute(params).llm_content
    engine.close()


def test_links_pipes_and_binary_files_are_passed_over(engine, root, params):
    (root.parent / "outside.py").write_text("def café(): pass\n", "utf-8")
    (root / "link.py").symlink_to(root.parent / "outside.py")
    (root / "up").symlink_to(root.parent)
    os.mkfifo(root / "pipe.py")
    (root / "data.py").write_bytes(bytes(500) + "\ndef café(): pass".encode())
    result = engine.execute(params)
    assert (result.status, result.response["count"]) == ("ok", 0)


def test_an_oversized_file_is_named_as_skipped(engine, root, params, monkeypatch):
    monkeypatch.setattr(code_files, "MAX_FILE_BYTES", 10)
    (root / "a.py").write_text("def café(): pass\n", "utf-8")
    assert "Skipped 1 oversized file: a.py" in engine.execute(params).llm_content


def test_a_cancel_stops_the_work(engine, root, params, monkeypatch):
    cancellation, parse, calls = Cancellation(), analysis.parse, []

    def cancelling(*arguments):
        calls.append(cancellation.cancel())
        return parse(*arguments)

    monkeypatch.setattr(analysis, "parse", cancelling)
    for name in ("a.py", "b.py"):
        (root / name).write_text("def café(): pass\n", "utf-8")
    assert engine.execute(params, cancellation).status == "cancelled"
    assert len(calls) == 1


def test_calls_at_once_agree(engine, root, params, parsed):
    for number in range(40):
        (root / f"m{number}.py").write_text("def café(): pass\n" * 30, "utf-8")
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(engine.execute, [params] * 8))
    assert {result.response["count"] for result in results} == {1200}
