import json
import os
import re
import sys

import pytest

from tests.support import execute, full_output, make_engine
from toolgist.files import pages
from toolgist.tools.files import file_read

NUMBERED = "".join(f"line {n}\n" for n in range(1, 3001))


@pytest.fixture(params=["whole", "streamed"])
def read(request, engine, root, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr(file_read, "WHOLE_BYTES", -1)
        monkeypatch.setattr(pages, "BLOCK_BYTES", 512)

    def read(data, **arguments):
        (root / "a.txt").write_bytes(data if isinstance(data, bytes) else data.encode())
        return execute(engine, "file_read", path="a.txt", **arguments)

    return read


def follow(engine, result, prefer):
    """Each page's text, going on by the call that its notice names."""
    while True:
        text, _, notices = result.llm_content.partition("[toolgist: ")
        calls = dict(re.findall(r"(file_read|read_output)\((.*?)\)", notices))
        tool = prefer if prefer in calls else next(iter(calls), None)
        if tool is None:
            yield text
            return
        arguments = json.loads("{" + re.sub(r"(\w+)=", r'"\1":', calls[tool]) + "}")
        yield text[:-1] if "column" in arguments else text
        result = execute(engine, tool, **arguments)


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (b"a\nb", "a\nb"),
        (b"", "(no output)"),
        (b"\xef\xbb\xbfcaf\xc3\xa9\r\n", "café\n"),
        ("\ufeffcafé 😀\r\n".encode("utf-16-le"), "café 😀\n"),
        ("\ufeffcafé\n".encode("utf-16-be"), "café\n"),
        ("\ufeffcafé\n".encode("utf-32-be"), "café\n"),
        (b"caf\xe9\n", "café\n"),
        (b"a\rb\x0cc\0\n", "a␍b\x0cc␀\n"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "[toolgist: a.txt is a binary file of 16 bytes]\n"),
    ],
)
def test_a_file_reads_as_its_text(read, data, shown):
    result = read(data)
    assert (result.status, re.sub(r"(?<=\n)\[.*`encoding`.*", "", result.llm_content)) == (
        "ok",
        shown,
    )


@pytest.mark.parametrize("limit", [70, 700, 7000])
@pytest.mark.parametrize("offset", [5, 500, 990])
def test_a_range_that_is_cut_names_the_whole_of_its_next_call(engine, root, offset, limit):
    (root / "a.txt").write_text(("x" * 69 + "\n") * 9000)
    text = execute(engine, "file_read", path="a.txt", offset=offset, limit=limit).llm_content
    shown = text.count("x" * 69)
    assert text.endswith(f"offset={offset + shown}, limit={limit - shown})]")


def test_loose_arguments_give_their_range_and_the_next_call(engine, root):
    (root / "a.txt").write_text(NUMBERED)
    result = execute(engine, "read_file", file_path="a.txt", offset="20", limit="5")
    assert result.llm_content == (
        "line 20\nline 21\nline 22\nline 23\nline 24\n"
        '[toolgist: lines 20-24 of 3000; next: file_read(path="a.txt", offset=25, limit=5)]'
    )


@pytest.mark.parametrize(
    ("arguments", "stored"),
    [
        ({"offset": 2999}, "line 2999\nline 3000\n"),
        ({"offset": 3000, "limit": 9}, "line 3000\n"),
        ({"offset": 0, "limit": 1}, "line 1\n"),
        ({"limit": 2}, "line 1\nline 2\n"),
        ({}, NUMBERED),
    ],
    ids=str,
)
def test_the_output_is_the_range(read, engine, arguments, stored):
    assert full_output(engine, read(NUMBERED, **arguments).id) == stored


def test_the_last_lines_come_with_no_notice(read):
    assert read("a\nb\nc", offset=2, limit=2).llm_content == "b\nc"


def test_an_offset_past_the_end_gives_the_length(read):
    assert read(NUMBERED, offset=3001).error.endswith("past the end of a.txt: it has 3000 lines")


@pytest.mark.parametrize("prefer", ["file_read", "read_output"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_following_the_notices_gives_every_character(read, engine, monkeypatch, prefer, codec):
    monkeypatch.setattr(file_read, "MAX_RANGE_CHARS", 5000)
    text = NUMBERED[:9000] + "é😀語" * 3000 + NUMBERED[:7000] + "end"
    first = read(text.encode(codec), offset=1)
    assert "".join(follow(engine, first, prefer)) == text


def test_a_page_does_not_store_the_rest_of_the_file(engine, root):
    (root / "a.txt").write_text(NUMBERED * 100)
    result = execute(engine, "file_read", path="a.txt", offset=10)
    assert result.metadata.bytes < file_read.MAX_RANGE_CHARS + 200
    assert re.search(r"holds lines 10-\d+ of 300000", result.llm_content)


def test_a_later_page_of_a_large_file_is_found_from_an_earlier_read(engine, root, monkeypatch):
    monkeypatch.setattr(file_read, "WHOLE_BYTES", 0)
    monkeypatch.setattr(pages, "BLOCK_BYTES", 512)
    (root / "a.txt").write_bytes(NUMBERED.encode())
    for line in (2900, 1, 64, 65, 1500, 3000, 2900):
        result = execute(engine, "file_read", path="a.txt", offset=line, limit=1)
        assert full_output(engine, result.id) == f"line {line}\n"


def test_a_fifo_a_folder_and_a_missing_file_are_clear_errors(engine, root):
    os.mkfifo(root / "fifo")
    (root / "notes.txt").touch()
    (root / "loop").symlink_to("loop")
    errors = [execute(engine, "file_read", path=p).error for p in ("fifo", ".", "note.txt", "loop")]
    assert errors == [
        "fifo is a FIFO, not a regular file",
        ". is a folder, not a regular file",
        "note.txt does not exist (no such file); did you mean notes.txt?",
        "cannot read loop: Too many levels of symbolic links",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev")
def test_a_device_is_a_clear_error(root, state):
    engine = make_engine(root, state, extraRoots=[os.path.dirname(os.devnull)])
    assert "is a device" in execute(engine, "file_read", path=os.devnull).error
    engine.close()


@pytest.mark.parametrize("given", ["É.MD", "e\u0301.md", "é.md:20:3"])
def test_a_name_in_another_form_gets_the_right_one(engine, root, given):
    (root / "é.md").write_text("x")
    result = execute(engine, "file_read", path=given)
    # Some file systems take the first two as they are.
    assert result.llm_content == "x" or "did you mean é.md?" in result.error
