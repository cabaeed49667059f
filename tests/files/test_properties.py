"""An edit changes no byte outside its match, in any encoding."""

import itertools
import re

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from toolgist.files import align
from toolgist.files.diff import unified_diff
from toolgist.files.encoding import splice_bytes
from toolgist.files.exact import exact_matches
from toolgist.files.loose import loose_matches, respace
from toolgist.files.splices import apply_splices, compose, rewrite, with_lf
from toolgist.text.decode import read_text

COMMON = ["a", "b", " ", "\t", "\n", "\r\n", "\x0c"]
# The mark, the codec, the fallback, more characters, and bytes that are invalid or spelled twice.
ENCODINGS = [
    (b"", "utf-8", "cp1252", "é語😀\u2028", []),
    (b"", "utf-8", "cp1252", "é語", [b"\xff", b"\xe9", b"\x81", b"\xe8\xaa"]),
    (b"\xef\xbb\xbf", "utf-8", "cp1252", "é😀\ufffd", [b"\xff", b"\xf0\x9f\x98"]),
    (b"\xff\xfe", "utf-16-le", "cp1252", "é😀\u0a0a", [b"\x00\xd8", b"\x00\xdc"]),
    (b"\xfe\xff", "utf-16-be", "cp1252", "é😀", [b"\xd8\x00"]),
    (b"\xff\xfe\0\0", "utf-32-le", "cp1252", "😀", [b"\xff\xff\xff\xff"]),
    (b"", "cp1252", "cp1252", "é€", [b"\x81"]),
    (b"", "cp932", "cp932", "表語", [b"\x87\x90", b"\x85"]),
    (b"", "gb18030", "gb18030", "语😀", [b"\xff", b"\x81\x30"]),
]
lines = st.lists(st.sampled_from([*COMMON, "\r"]), max_size=30).map("".join)


@st.composite
def edits(draw):
    mark, codec, fallback, more, odd = draw(st.sampled_from(ENCODINGS))
    pieces = [character.encode(codec) for character in [*COMMON, *more]] + odd
    before, after = (b"".join(draw(st.lists(st.sampled_from(pieces), max_size=12))) for _ in "12")
    inner = draw(st.lists(st.sampled_from(pieces), max_size=6))
    match = b"".join(["<".encode(codec), *inner, ">".encode(codec)])
    new = "".join(draw(st.lists(st.sampled_from(["a", "X", "\n", "<", ">"]), max_size=6)))
    # The blank ends any character that `before` leaves unfinished.
    return mark + before + " ".encode(codec), match, after, new, codec, fallback


@settings(max_examples=600)
@given(edits())
def test_an_edit_changes_no_byte_outside_its_match(edit):
    before, match, after, new, codec, fallback = edit
    data = before + match + after
    found = read_text(data, fallback, codec)
    text = found and found.text
    assume(text and ">" in text)
    old = with_lf(text[text.index("<") : text.index(">") + 1])
    [(start, end)] = exact_matches(text, old, overlapping=True)
    splices = rewrite(text, start, end, new)
    changed = splice_bytes(data, found, splices)
    assert changed.startswith(before) and changed.endswith(after)
    middle = changed[len(before) : len(changed) - len(after)]
    assert with_lf(middle.decode(edit[4])) == new


@settings(max_examples=300)
@given(edits())
def test_context_in_a_match_keeps_its_bytes_too(edit):
    before, match, after, _, codec, fallback = edit
    found = read_text(before + match + after, fallback, codec)
    text = found and found.text
    assume(text)
    splices = rewrite(text, 0, len(text), with_lf(text).replace("<", "X"))
    expected = before + "X".encode(codec) + match[len("<".encode(codec)) :] + after
    assert splice_bytes(before + match + after, found, splices) == expected


@settings(max_examples=300)
@given(lines, lines)
def test_a_rewrite_gives_the_new_text_and_never_splits_a_line_end(old, new):
    splices = rewrite(old, 0, len(old), new, own_ends=True)
    assert apply_splices(old, splices) == new
    offsets = [offset for splice in splices for offset in splice[:2]]
    assert offsets == sorted(offsets)
    assert all(old[offset - 1 : offset + 1] != "\r\n" for offset in offsets if offset)


@settings(max_examples=300)
@given(lines, lines)
def test_a_diff_leads_from_the_old_text_to_the_new(old, new):
    diff = unified_diff(old, rewrite(old, 0, len(old), new, own_ends=True))
    source, result = align.lines_with_ends(old), []
    position = 0
    for hunk in ("\n" + diff.hunks).split("\n@@ -")[1:]:
        heading, *rows = hunk.removesuffix("\n").split("\n")
        first = max(0, int(heading.split()[0].split(",")[0]) - 1)
        result, position = result + source[position:first], first
        for row, following in itertools.zip_longest(rows, rows[1:], fillvalue=""):
            line = row[1:] + "\n" * (not following.startswith("\\"))
            if row[0] in " -":
                assert source[position] == line
                position += 1
            if row[0] in " +":
                result.append(line)
    assert "".join(result + source[position:]) == new


@settings(max_examples=300)
@given(lines, lines, lines)
def test_two_changes_compose_into_one(old, middle, new):
    first = rewrite(old, 0, len(old), middle, own_ends=True)
    both = compose(first, rewrite(middle, 0, len(middle), new, own_ends=True), middle)
    assert apply_splices(old, both) == new
    offsets = [offset for splice in both for offset in splice[:2]]
    assert offsets == sorted(offsets)


@given(*[st.lists(st.integers(0, 12).map(str), max_size=40)] * 2)
def test_long_texts_are_aligned_by_their_unique_lines(old, new):
    old, new = (["same"] * 300 + side + [f"{side}"] * 300 for side in (old, new))
    old, new = ["old", *old], ["new", *new]
    rebuilt = list(old)
    for removed, added in reversed(align.differences(old, new)):
        rebuilt[removed.start : removed.stop] = new[added.start : added.stop]
    assert rebuilt == new


def test_scattered_changes_in_a_long_text_stay_small():
    old = [f"line {n}" for n in range(20_000)]
    new = [line + "!" * (n % 1000 == 0) for n, line in enumerate(old) if n != 7777]
    assert sum(len(removed) for removed, _ in align.differences(old, new)) == 21


code = st.lists(st.sampled_from(["a", "b", "=", " ", "  ", "\t", "\n"]), max_size=12).map("".join)


@settings(max_examples=500)
@given(code, code, code, code, st.sampled_from([" ", "\t", "   "]))
def test_a_loose_edit_differs_from_the_one_asked_for_only_in_blanks(before, old, after, new, blank):
    assume(old.strip())
    text = f"{before};{old.replace(' ', blank)};{after}"
    span = next(span for span in loose_matches(text, old) if span[0] > len(before))
    changed = apply_splices(text, respace(text, span, old, new))
    assert changed.startswith(f"{before};") and changed.endswith(f";{after}")
    assert re.findall(r"\w+|\S|\n", changed) == re.findall(r"\w+|\S|\n", f"{before};{new};{after}")
