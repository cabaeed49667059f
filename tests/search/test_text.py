"""Text as people save it, long lines and secrets, with each engine."""

import base64
import random
import sys
import unicodedata

import pytest

from tests.search.workspace import grep, write
from tests.support import execute, full_output, make_engine
from toolgist.text.notices import MASK

TEXT = "first\nle café\nlast"
SAVED = {
    "utf-8": TEXT.encode(),
    "utf-8 with a BOM": TEXT.encode("utf-8-sig"),
    "utf-16-le": ("\ufeff" + TEXT).encode("utf-16-le"),
    "utf-16-be": ("\ufeff" + TEXT).encode("utf-16-be"),
    "cp1252": TEXT.encode("cp1252"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cp1252 and crlf": (TEXT + "\n").replace("\n", "\r\n").encode("cp1252"),
}
TOKEN = "ghp_" + "Zq8Lm3Xv7Rt2Wy9Kb4Nc6Hd1Jf5Gs0Pa8Ue3"


def made_up(size):
    return base64.b64encode(random.Random(size).randbytes(size)).decode()


@pytest.mark.parametrize(
    ("pattern", "row"),
    [
        ("^first$", "1:first"),
        ("caf", "2:le café"),
        ("café$", "2:le café"),
        ("(?i)CAFÉ", "2:le café"),
        (r"\bcafé\b", "2:le café"),
        (r"^le \w{4}$", "2:le café"),
        ("caf.$", "2:le café"),
        ("[é-ë]", "2:le café"),
        ("last$", "3:last"),
        ("first.", None),
        (r"first\s", None),
    ],
)
def test_text_looks_the_same_however_it_is_saved(engine, root, pattern, row):
    write(root, SAVED)
    assert grep(engine, pattern) == [f"{name}:{row}" for name in sorted(SAVED) if row]


def test_a_code_page_with_wide_characters(searcher, root, state):
    write(root, {"a": "表示する\nother\n".encode("shift_jis"), "b": "表示\n"})
    engine = make_engine(root, state, fallbackEncoding="shift_jis")
    assert grep(engine, "^表.") == ["a:1:表示する", "b:1:表示"]
    assert grep(engine, "\\", literal=True) == []  # The second byte of 表.
    engine.close()


def test_carriage_returns_can_be_sought(engine, root):
    write(root, {"a": "unix\ndos\r\n"})
    assert grep(engine, r"\r$") == ["a:2:dos"]


@pytest.mark.skipif(sys.platform != "linux", reason="others refuse such names")
def test_odd_names_each_take_one_line(engine, root):
    write(root, dict.fromkeys(["-rf", "a b:1:c", "two\nlines", b"caf\xe9", "語"], "x\n"))
    names = ["-rf", "a b:1:c", r"caf\xe9", r"two\nlines", "語"]
    assert grep(engine, "x") == [f"{name}:1:x" for name in names]


def test_text_with_nuls_is_searched_and_a_binary_file_that_matches_is_named(engine, root):
    files = {"early": "pad\0\nx\n", "late": "x\n" + "pad\n" * 40_000 + "\0\nx\n", "plain": "x\n"}
    write(root, {**files, "rotated": "\0" * 9000 + "x\n", "other": bytes(range(32)) * 9})
    *rows, note = execute(engine, "grep", pattern="x$").llm_content.split("\n")
    assert rows == ["early:2:x", "late:1:x", "late:40003:x", "plain:1:x"]
    assert "binary files that match" in note and "rotated" in note and "other" not in note
    assert "binary" in execute(engine, "grep", pattern="x", path="other").llm_content


@pytest.mark.parametrize("word", ["café", "한글", "Ångström", "が"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("template", ["{}", r"(?i)\b{}\b", "^. {}$"])
def test_an_accent_matches_whether_or_not_it_is_saved_apart(engine, root, word, form, template):
    write(root, {name: unicodedata.normalize(name, f"a {word}\n") for name in ("NFC", "NFD")})
    rows = grep(engine, template.format(unicodedata.normalize(form, word)))
    assert [row[:3] for row in rows] == ["NFC", "NFD"]


def test_a_long_line_gives_a_window_with_line_and_column(engine, root):
    write(root, {"min.js": "\n" + "é," * 500_000 + "needle" + ",b" * 500_000})
    [row] = grep(engine, "needle")
    assert row.startswith("min.js:2:1000001:[…+999920]é,")
    assert "é,needle,b" in row
    assert row.endswith("[…+999846]")
    assert "é,needle,b" in execute(engine, "grep", pattern="needle").llm_content


@pytest.mark.parametrize("distance", [45, 60, 75])
@pytest.mark.parametrize("secret", [f" {TOKEN} ", f' password="{made_up(30)}" '])
def test_a_window_leaves_no_part_of_a_secret_in_view(engine, root, secret, distance):
    before, after = "-" * distance, "-" * (distance + 60)
    write(root, {"a": f"{'-' * 900}{secret}{before}needle{after}{secret}{'-' * 900}"})
    shown = execute(engine, "grep", pattern="needle").llm_content
    assert "needle" in shown
    assert shown.count(MASK) == 2
    assert not any(secret[at : at + 6] in shown for at in range(11, len(secret) - 7))


def test_values_of_an_env_file_are_masked_for_the_model_only(engine, root):
    value = made_up(24)
    write(root, {".env": f"PORT=80\nUPSTREAM={value}\n"})
    result = execute(engine, "grep", pattern="=")
    assert result.llm_content == f".env:1:PORT=80\n.env:2:UPSTREAM={MASK}\n"
    assert value not in execute(engine, "read_output", id=result.id).llm_content
    assert value in full_output(engine, result.id)


def test_a_line_from_within_a_private_key_is_masked(engine, root):
    body = made_up(48 * 5)
    lines = [body[at : at + 64] for at in range(0, len(body), 64)]
    armour = "-----{} PRIVATE KEY-----".format
    write(root, {"deploy": "\n".join([armour("BEGIN"), *lines, armour("END")])})
    result = execute(engine, "grep", pattern=lines[2][9:15], literal=True)
    assert result.llm_content == f"deploy:4:{MASK}\n"
