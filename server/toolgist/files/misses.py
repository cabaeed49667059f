"""The usual reasons why a string is not in a text, where a comparison would not show them."""

import re
import unicodedata

from toolgist.files.exact import exact_matches, line_numbers
from toolgist.files.splices import with_lf
from toolgist.text.notices import MARK
from toolgist.text.terminal import strip_escapes

__all__ = ["why_missed"]

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_LINE_NUMBER = re.compile(r"(?m)^ *\d+(?:[:|] ?|[\t→])")


def why_missed(name: str, text: str, old: str, new: str) -> str | None:
    if MARK.search(old):
        return "it holds a toolgist mask or notice, so match only the text round that"
    if len(new) > len(old) // 2 and len(done := exact_matches(text, new, overlapping=True)) == 1:
        return f"`new_string` is already at line {line_numbers(text, [done[0][0]])[0]}"
    if name.lower().endswith(".ipynb"):
        return "a notebook is JSON, which file_read shows with `offset`"
    text = with_lf(text)
    if old.replace("\\n", "\n").replace("\\t", "\t").replace('\\"', '"') in text:
        return "it is escaped once too often: send the characters themselves"
    if (bare := _LINE_NUMBER.sub("", old)).strip() and bare in text:
        return "it has line numbers, which are not in the file"
    if old in strip_escapes(text):
        return "the file has terminal escapes there, which are not shown; match a shorter part"
    if unicodedata.normalize("NFC", old) in unicodedata.normalize("NFC", text):
        return "the file spells its accents with other code points; match text that has none"
    if (visible := _INVISIBLE.sub("", old)) and visible in _INVISIBLE.sub("", text):
        return "it differs only in invisible characters, such as U+200B or U+FEFF"
    return None
