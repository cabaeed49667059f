"""Unicode needs no help. Any other text is read in an encoding that the result names."""

import shutil

import pytest

from tests.support import execute, make_engine
from toolgist.text.decode import decode

CODE = "import os\n\ndef main():\n    return os.getcwd()\n" * 10
OLDER = [
    ("# 日本語のコメント \\n 表示", "cp932"),
    ("# 合計金額を計算して表示する", "euc_jp"),
    ("# 目录\n# 计算总价格", "gbk"),
    ("# 한국어 주석입니다", "cp949"),
    ("# Возвращает имя текущего каталога", "cp1251"),
]
UNMARKED = [("# café 😀", "utf-16-le"), ("# 上一行", "utf-16-be"), ("# Привет", "utf-32-le")]
needs_commands = pytest.mark.skipif(not shutil.which("cat"), reason="needs bash and its tools")


def read_search_and_edit(engine, root, comment, codec, **given):
    """Returns what the model was told by each."""
    text = f"{comment}\n{CODE}limit = 5\n"
    (root / "a.py").write_bytes(text.encode(codec))
    read = execute(engine, "file_read", path="a.py", **given).llm_content
    assert read.startswith(text)
    found = execute(engine, "grep", pattern=comment[-2:] + "$", **given).llm_content
    assert comment[-4:] in found
    edit = {"old_string": "= 5", "new_string": f"= 6  # {comment[-2:]}"}
    edited = execute(engine, "file_edit", path="a.py", **edit, **given).llm_content
    assert (root / "a.py").read_bytes() == text.replace(*edit.values()).encode(codec)
    patch = "--- a/a.py\n+++ b/a.py\n@@\n" + "".join(f"-{s}\n" for s in comment.split("\n"))
    patched = execute(engine, "apply_patch", patch=patch, **given).llm_content
    assert (root / "a.py").read_bytes().startswith(CODE.encode(codec))
    assert execute(engine, "file_write", path="a.py", content=text, **given).success
    assert (root / "a.py").read_bytes() == text.encode(codec)
    return read, found, edited, patched


@pytest.mark.parametrize(("comment", "codec"), OLDER + UNMARKED)
def test_each_tool_takes_the_encoding(engine, root, comment, codec):
    replies = read_search_and_edit(engine, root, comment, codec, encoding=codec)
    assert not any("read as" in reply for reply in replies)


@pytest.mark.parametrize(("comment", "codec"), [*OLDER, ("# “£5”, déjà", "cp1252")])
def test_the_fallback_is_right_at_once_and_is_named(root, state, comment, codec):
    engine = make_engine(root, state, fallbackEncoding=codec)
    replies = read_search_and_edit(engine, root, comment, codec)
    assert all(f"read as {codec}" in reply and "`encoding`" in reply for reply in replies)
    engine.close()


@needs_commands
@pytest.mark.parametrize(("comment", "codec"), [*OLDER, ("# “£5”, déjà", "cp1252")])
def test_an_output_is_read_in_the_fallback_which_is_named(root, state, comment, codec):
    engine = make_engine(root, state, fallbackEncoding=codec)
    (root / "old").write_bytes(comment.encode(codec))
    shown = execute(engine, "bash", command="cat old").llm_content
    assert shown.startswith(comment) and f"read as {codec}" in shown
    assert execute(engine, "bash", command="echo ✓ 语").llm_content == "✓ 语\n"
    engine.close()


@pytest.mark.parametrize("size", [1, 300_000], ids=["small", "streamed"])
@pytest.mark.parametrize(("comment", "codec"), OLDER + UNMARKED)
def test_no_file_is_misread_in_silence(engine, root, comment, codec, size):
    (root / "a").write_bytes(f"{comment}, and some more of it\n".encode(codec) * size)
    assert "`encoding`" in execute(engine, "file_read", path="a", limit=1).llm_content
    again = execute(engine, "file_read", path="a", offset=size, encoding=codec)
    assert comment[-2:] in again.llm_content


def test_text_that_is_not_found_says_how_the_file_was_read(engine, root):
    (root / "a").write_bytes("имя = 1\n".encode("cp1251"))
    missed = execute(engine, "file_edit", path="a", old_string="имя", new_string="x")
    assert "read as cp1252" in missed.error
    assert "`encoding`" in execute(engine, "grep", pattern="имя").llm_content


def test_a_mark_outranks_the_argument(engine, root):
    (root / "a").write_bytes("é\n".encode("utf-16"))
    shown = execute(engine, "file_read", path="a", encoding="utf-8").llm_content
    assert shown.startswith("é\n") and "byte order mark" in shown


def test_utf8_with_a_stray_byte_can_be_read_and_edited_as_utf8(engine, root):
    (root / "a").write_bytes("✓ a".encode() + b"\xff\n")
    shown = execute(engine, "file_read", path="a", encoding="UTF8").llm_content
    assert shown.startswith("✓ a\ufffd\n") and "bytes that are not" in shown
    execute(engine, "file_edit", path="a", old_string="a", new_string="語", encoding="utf-8")
    assert (root / "a").read_bytes() == "✓ 語".encode() + b"\xff\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "shift_jis"])
def test_a_new_file_is_written_in_the_encoding(engine, root, codec):
    execute(engine, "file_write", path="a", content="語\n", encoding=codec)
    assert (root / "a").read_bytes() == "語\n".encode(codec)


@pytest.mark.parametrize("name", ["klingon", "hex", "utf-7", "unicode_escape", 5])
def test_an_unknown_encoding_is_refused(engine, name):
    assert "must name an encoding" in execute(engine, "file_read", path="a", encoding=name).error


@pytest.mark.parametrize("line", ["✓ passé", "编译完成", "Готово"])
def test_a_stray_byte_does_not_spoil_an_output(line):
    assert decode(line.encode() + b" caf\xe9\n", "cp1252") == f"{line} café\n"


@needs_commands
def test_a_later_page_of_an_output_says_what_was_assumed(engine):
    result = execute(engine, "bash", command=r"seq 9000; printf 'caf\351\n'")
    page = execute(engine, "read_output", id=result.id, offset=9001).llm_content
    assert "café" in page and "read as cp1252" in page
