"""UTF-16 with no byte order mark, as some Windows programs write it."""

import random
import struct

import pytest

from tests.support import execute
from toolgist.text.decode import file_codec

CODECS = ["utf-16-le", "utf-16-be"]
TEXTS = [
    "hey!\n",
    "no line end",
    "n=1\r\n# café 😀\r\n",
    "Привет, мир\nпока\n",
    "上一行\n下一行\n",
]


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("text", [*TEXTS, "a" + "😀 b\n" * 2000], ids=range(len(TEXTS) + 1))
def test_it_is_known_in_any_script(text, codec):
    assert file_codec(text.encode(codec))[1] == codec


@pytest.mark.parametrize(
    "data",
    [
        b"ab\0\0cd",
        b"a\0b\0c\0",
        b"./a.txt\0./b.txt\0",
        b"one line\n\0two line\n\0",
        bytes(64),
        struct.pack("<200H", *range(200)),
    ],
    ids=range(6),
)
def test_other_data_with_nuls_is_not_taken_for_it(data):
    assert file_codec(data)[1] is None


def test_random_bytes_are_not_taken_for_it():
    source = random.Random(0)
    assert not any(file_codec(source.randbytes(size))[1] for size in [64, 512] * 200)


@pytest.mark.parametrize("codec", CODECS)
def test_read_search_and_edit_see_the_same_text(engine, root, codec):
    path = root / "a.py"
    path.write_bytes("n = 1\r\ncafé = n\r\n".encode(codec))
    assert execute(engine, "file_read", path="a.py").llm_content == "n = 1\ncafé = n\n"
    assert execute(engine, "grep", pattern="é", path="a.py").llm_content == "a.py:2:café = n\n"
    assert "2: " in execute(engine, "find_references", symbol="café").llm_content
    execute(engine, "file_edit", path="a.py", old_string="1\n", new_string="2\nm = '語'\n")
    assert path.read_bytes() == "n = 2\r\nm = '語'\r\ncafé = n\r\n".encode(codec)
    execute(engine, "file_write", path="a.py", content="done\n")
    assert path.read_bytes() == "done\r\n".encode(codec)


def test_a_large_file_is_paged(engine, root):
    (root / "log").write_bytes("".join(f"line {n}\n" for n in range(1, 500_000)).encode(CODECS[0]))
    page = execute(engine, "file_read", path="log", offset=400_000, limit=1)
    assert page.llm_content.startswith("line 400000\n")
