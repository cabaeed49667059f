import logging
import random
import re

import pytest

from tests.support import execute, format_output, full_output, make_engine, wait_until
from toolgist.core.summary import Summary
from toolgist.present.frame import Frame
from toolgist.summarize import choose

LONG = "".join(f"line {number}\n" for number in range(1, 2001))


@pytest.mark.parametrize(
    "faulty",
    [lambda _: 1 / 0, lambda _: Summary("headline", ranked=lambda _: 1 / 0)],
    ids=["at once", "while packed"],
)
def test_when_a_summarizer_raises_the_model_gets_both_ends(engine, monkeypatch, caplog, faulty):
    monkeypatch.setattr(choose, "built_in", faulty)
    result = format_output(engine, LONG, exit_code=1)
    assert "\nline 1\n" in result.llm_content and "\nline 2000\n" in result.llm_content
    ((first, last),) = result.omitted
    assert f"line {first - 1}\n[…{first}-{last}]\nline {last + 1}\n" in result.llm_content
    assert [record.levelname for record in caplog.records] == ["WARNING"]


def test_each_cut_is_logged_with_its_tokens(engine, caplog):
    with caplog.at_level(logging.DEBUG, "toolgist"):
        tokens = format_output(engine, LONG).metadata.tokens
    assert f"from {tokens.ui} to {tokens.llm} tokens" in caplog.text
    assert (tokens.ui, tokens.saved) == (-(-len(LONG) // 4), tokens.ui - tokens.llm)


def test_the_headline_goes_inline_where_the_output_is_over_budget(engine):
    result = format_output(engine, LONG)
    assert result.inline == f"← bash: {result.message.content}"


def test_a_long_line_gives_way_to_the_error_after_it(engine):
    result = format_output(engine, "x" * 30_000 + "\nerror: link step failed\n", exit_code=1)
    for text in (result.inline, result.llm_content):
        assert "exit code 1" in text and "error: link step failed" in text


@pytest.mark.parametrize("size", [16384, 16385])
def test_ui_content_keeps_colours_up_to_16_kib(engine, size):
    output = "\x1b[31m".ljust(size, "x")
    assert format_output(engine, output).ui_content == (output if size == 16384 else None)


def test_redraws_resolve_for_the_model_and_stay_in_the_store(engine):
    output = "".join(f"\r{number}%" for number in range(1, 101)) + "\nok\r\n"
    result = format_output(engine, output)
    assert (result.llm_content, full_output(engine, result.id)) == ("100%\nok\n", output)


def test_a_stray_nul_is_shown_as_a_symbol(engine):
    assert execute(engine, "bash", command=r"printf 'ab\0\0cd'").llm_content == "ab␀␀cd"


def test_binary_is_described_with_any_complaint_after_it(engine, root):
    (root / "blob").write_bytes(random.Random(1).randbytes(50_000))
    result = execute(engine, "bash", command="cat blob")
    assert result.llm_content.startswith("binary data, 50000 bytes\n[toolgist: ")
    assert (result.inline, result.ui_content) == ("← bash: binary data, 50000 bytes", None)
    assert execute(engine, "read_output", id=result.id).llm_content.endswith("50000 bytes")
    failed = execute(
        engine, "bash", command="cat blob; echo; echo gzip: not in gzip format; exit 1"
    )
    assert "gzip: not in gzip format" in failed.llm_content
    terse = execute(engine, "bash", command="cat blob; echo; echo error: bad; exit 1")
    assert "error: bad" in terse.llm_content


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_utf16_with_no_mark_says_how_to_read_it(engine, root, codec):
    (root / "log").write_bytes("café is closed\nuntil noon\n".encode(codec))
    assert "iconv" in execute(engine, "bash", command="cat log").llm_content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_output_in_any_unicode_encoding_is_readable(engine, root, encoding):
    (root / "saved").write_bytes("café\r\nnaïve\r\n".encode(encoding))
    result = execute(engine, "bash", command="cat saved")
    assert (result.llm_content, result.metadata.lines) == ("café\nnaïve\n", 2)


def test_a_page_past_the_end_says_how_long_the_output_is(engine):
    result = execute(engine, "read_output", id=format_output(engine, "a\nb\n").id, offset=3)
    assert result.status == "failed" and "2 lines" in result.error


def test_short_lines_of_binary_among_text_are_described_too(engine, root):
    (root / "mixed").write_bytes(LONG.encode() + b"\xbe\x13\x9e\x93g\x879UEa6\xcf\xc3\n")
    result = execute(engine, "bash", command="cat mixed")
    page = execute(engine, "read_output", id=result.id, offset=2001)
    assert page.llm_content.startswith("[toolgist: 13 bytes of binary]\n")


def test_the_notice_counts_what_a_shortened_line_lost(engine):
    text = format_output(engine, "x" * 30_000 + "\n").llm_content
    assert f"{re.search(r'…[+]([0-9]+)', text)[1]} characters of bash output left out" in text


def test_a_page_shows_inline_without_its_notice_and_is_found_by_uri_too(engine):
    result = format_output(engine, LONG)
    page = execute(engine, "read_output", id=result.uri, offset=5, limit=2)
    assert (page.id, page.inline) == (result.id, "← read_output: line 5\nline 6")


def test_a_page_of_a_failed_background_command_shows_its_last_lines_inline(engine):
    started = execute(engine, "bash", command="seq 5; exit 4", background=True)
    wait_until(lambda: not engine.jobs.running)
    inline = execute(engine, "read_output", id=started.id).inline
    assert inline == "← read_output: [error] Command failed with exit code 4\n4\n5"


def test_a_page_of_a_ranged_read_does_not_pass_its_own_lines_off_as_the_files(engine, root):
    (root / "long").write_text("short\n" * 49 + "x" * 2000 + "\nshort\n")
    page = execute(engine, "file_read", path="long", offset=50, limit=2, max_chars=200)
    assert "lines 1-1" not in page.llm_content and "column=" in page.llm_content


def test_a_note_gives_way_to_the_headline():
    frame = Frame(tool="t", result_id="k3x9qa7m", budget=200, notes=["a long note " * 9])
    headline = "Found it. " * 9
    assert frame.headline_only(headline, 10, 5000).text.startswith(headline + "\n")


def test_a_denied_call_says_only_that(root, state):
    engine = make_engine(root, state, permissions={"execute": "deny"})
    result = execute(engine, "bash", command="true")
    assert result.llm_content == f"denied: {result.error}"


@pytest.mark.parametrize("arguments", [{"script": "seq 3"}, {"command": ["seq", "3"]}])
def test_a_command_is_known_however_it_was_given(engine, arguments):
    assert engine.store.record(execute(engine, "bash", **arguments).id).command == "seq 3"
