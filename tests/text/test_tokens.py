import pytest

from tests.support import format_output, make_engine
from toolgist.text.tokens import token_counter

pytest.importorskip("rs_bpe", reason="rs-bpe has no wheel for this Python")


@pytest.mark.parametrize(
    ("text", "estimated", "exact"),
    [("", 0, 0), ("hello world", 3, 2), ("1234567890", 3, 4), ("語", 1, 1), ("\ud800", 1, 1)],
    ids=ascii,
)
def test_counts(text, estimated, exact):
    assert (token_counter(None)(text), token_counter("o200k_base")(text)) == (estimated, exact)


def test_a_results_figures_follow_the_tokenizer_setting(root, state):
    engine = make_engine(root, state, tokenizer="o200k_base")
    result = format_output(engine, "0 " * 5000)
    engine.close()
    assert result.metadata.tokens.ui == 10_000
    assert result.metadata.tokens.llm == token_counter("o200k_base")(result.llm_content)
