import pytest

from toolgist.code import parse as module
from toolgist.code.outline import definitions
from toolgist.code.parse import MAX_PARSE_BYTES, parse
from toolgist.core.cancellation import Cancellation, CancelledError

LONG = "x = f(1)\n" * 2000


def test_the_size_limit_counts_bytes():
    assert parse("a.py", "#" + "é" * (MAX_PARSE_BYTES // 2)) is None


def test_a_parse_that_runs_out_of_time_gives_nothing(monkeypatch):
    assert parse("a.py", LONG)
    monkeypatch.setattr(module, "MAX_PARSE_CPU_SECONDS", -1)
    assert parse("a.py", LONG) is None


def test_a_search_for_definitions_that_runs_out_of_time_gives_no_part_of_them(monkeypatch):
    parsed = parse("a.py", LONG)
    monkeypatch.setattr(module, "MAX_PARSE_CPU_SECONDS", -1)
    assert definitions(parsed) is None


def test_a_parse_can_be_cancelled():
    cancellation = Cancellation()
    cancellation.cancel()
    with pytest.raises(CancelledError):
        parse("a.py", LONG, cancellation.check)
