import pytest

from tests.summarize.runs import subject_of
from tests.support import format_output
from toolgist import extensions
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.summarize import choose
from toolgist.summarize.choose import summarize


def offer(monkeypatch, **summarizers):
    monkeypatch.setattr(extensions, "load", {"toolgist.summarizers": summarizers}.get)


def test_the_first_other_package_that_answers_comes_before_ours(monkeypatch):
    offer(monkeypatch, silent=lambda _: None, mine=lambda _: Summary("from a package"))
    summary = summarize(subject_of("== 1 failed in 0.1s ==\n"))
    assert (summary.headline, summary.name) == ("from a package", "mine")


@pytest.mark.parametrize(
    "summarizer",
    [
        lambda _: 1 / 0,
        lambda _: "a string",
        lambda _: Summary("rows", [Evidence([Row(None)])]),
        lambda _: Summary("lazy", (1 / 0 for _ in "x")),
    ],
)
def test_a_faulty_one_is_named_in_the_log_and_passed_over(monkeypatch, caplog, summarizer):
    offer(monkeypatch, faulty=summarizer)
    assert summarize(subject_of("== 1 failed in 0.1s ==\n")).name == "pytest"
    assert "the faulty summarizer failed" in caplog.text


def test_when_ours_fails_the_start_and_the_end_are_shown(engine, monkeypatch):
    monkeypatch.setattr(choose, "built_in", lambda _: 1 / 0)
    result = format_output(engine, "".join(f"line {number}\n" for number in range(1, 1001)))
    assert result.metadata.summarizer == "ends"
    assert {"line 1", "line 1000"} <= set(result.llm_content.split("\n"))
