import pytest

from toolgist.web.content import decode_body


@pytest.mark.parametrize(
    ("text", "codec", "content_type"),
    [
        ("Привет", "koi8-r", 'text/html; Charset="KOI8-R"'),
        ("“café” €", "cp1252", "text/html; charset=iso-8859-1"),
        ("<meta charset=shift_jis>日本語①", "cp932", "text/html"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=euc-kr">똠', "cp949", ""),
        ("<meta charset='gb2312'>中文", "gbk", "text/html"),
        ('<?xml version="1.0" encoding="ISO-8859-2"?>Łódź', "iso-8859-2", "text/xml"),
        ("<meta charset=shift_jis>é", "utf-8", "text/html; charset=utf-8"),
        ("<meta charset=utf-16>é", "utf-8", "text/html"),
        ("é語", "utf-8-sig", "text/html; charset=iso-8859-1"),
        ("é語", "utf-16", "text/html; charset=utf-8"),
        ("plain words, and many of them", "utf-16-le", "text/plain; charset=utf-16le"),
        ("é語", "utf-8", "text/html; charset=rot13"),
        ("café", "cp1252", "text/html"),
    ],
)
def test_the_bom_outranks_the_header_which_outranks_the_markup(text, codec, content_type):
    assert decode_body(text.encode(codec), content_type, "cp1252", is_markup=True) == text


def test_binary_data_is_not_text_whatever_its_header_says():
    data = bytes(range(256))
    assert decode_body(data, "text/plain; charset=utf-8", "cp1252", is_markup=False) is None
