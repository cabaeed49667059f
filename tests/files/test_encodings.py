"""With no setting, text in an older encoding is read, searched and edited in that encoding."""

import pytest

from tests.support import execute
from toolgist.text.decode import DETECTED, decode

CODE = "import os\n\ndef main():\n    return os.getcwd()\n" * 10


@pytest.mark.parametrize(
    ("comment", "codec"),
    [
        ("# coding: shift_jis\n# 表示", "cp932"),
        ("# 日本語のコメント \\n です", "cp932"),
        ("# 合計金額を計算して表示する", "euc_jp"),
        ("# 计算总价格\n# 目录\n# 误差范围", "gbk"),
        ("# 한국어 주석입니다", "cp949"),
        ("# Возвращает имя текущего каталога", "cp1251"),
        ("# OPÇÃO", "cp1252"),
        ("# déjà vu à côté", "cp1252"),
        ("# “£5”, señor Ørsted", "cp1252"),
    ],
)
def test_a_source_file_stays_in_its_encoding(engine, root, comment, codec):
    text = f"{comment}\n{CODE}limit = 5\n"
    (root / "a.py").write_bytes(text.encode(codec))
    assert execute(engine, "file_read", path="a.py").llm_content == text
    assert comment[-4:] in execute(engine, "grep", pattern=comment[-2:] + "$").llm_content
    result = execute(engine, "file_edit", path="a.py", old_string="= 5", new_string="= 5  # ±1")
    assert "the file was taken to be in " in result.llm_content
    assert (root / "a.py").read_bytes() == text.replace("= 5", "= 5  # ±1").encode(codec)


@pytest.mark.parametrize("line", ["✓ passé", "编译完成", "Готово"])
def test_a_stray_byte_does_not_spoil_the_utf8_round_it(line):
    data = f"{line}\n".encode() + b"caf\xe9\n" + f"{line}!\n".encode()
    assert decode(data, DETECTED) == f"{line}\ncafé\n{line}!\n"


def test_the_setting_outranks_detection():
    data = "Возвращает имя текущего каталога".encode("cp1251")
    assert decode(data, "cp1252") == data.decode("cp1252")
