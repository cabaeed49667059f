import pytest

from tests.support import execute, full_output
from toolgist.code import analysis
from toolgist.core.cancellation import CancelledError


def test_uses_are_grouped_by_file_with_their_enclosing_definitions(engine, root):
    (root / "a.py").write_text("def price(item):  # the price\n    return 'price'\n")
    (root / "b.py").write_text(
        "from a import price\n\nclass Cart:\n    def total(self):\n        price(price)\n"
    )
    result = execute(engine, "find_references", symbol="price")
    assert result.llm_content == (
        "a.py\n"
        "  1: [definition] def price(item):  # the price\n"
        "b.py\n"
        "  1: from a import price\n"
        "  5: [in Cart.total] price(price)\n"
        "[toolgist: Matches price by name, not by type; 2 mentions in comments and strings not"
        " listed]"
    )
    assert result.message.content == (
        "Found 4 references to price in 2 files. Key files: b.py (3), a.py (1). Defined at: a.py:1"
    )
    assert result.response["count"] == 4


@pytest.mark.parametrize("symbol", ["Cart.total", "shop::Cart::total", "Cart#total", " total() "])
def test_a_qualified_name_goes_by_its_last_part(engine, root, symbol):
    (root / "a.py").write_text("order.total()\n")
    text = execute(engine, "find_references", symbol=symbol).llm_content
    assert "1: order.total()" in text
    assert "Matches total by name" in text


def test_other_languages_go_by_word_and_say_so(engine, root):
    (root / "a.lua").write_text("-- price\nprices = price(1)\n")
    text = execute(engine, "find_references", symbol="price").llm_content
    assert text.startswith("a.lua (word search)\n  1: -- price\n  2: prices = price(1)\n")
    assert "No grammar for .lua: fell back to word search" in text


def test_no_reference_is_ok(engine, root):
    (root / "a.py").write_text("# price\n")
    result = execute(engine, "find_references", symbol="price")
    assert result.status == "ok"
    assert result.llm_content.startswith("No references to price in 1 file\n")


@pytest.mark.parametrize("symbol", ["", " ", "::", "x" * 1000])
def test_the_symbol_must_be_a_name(engine, symbol):
    assert "`symbol` must be a name" in execute(engine, "find_references", symbol=symbol).error


@pytest.mark.parametrize("max_chars", [400, 2000])
def test_secrets_are_masked_for_the_model_alone(engine, root, max_chars):
    (root / ".env").write_text("DB_PASSWORD=made-up-horse-battery\n" * 20)
    result = execute(engine, "find_references", symbol="DB_PASSWORD", max_chars=max_chars)
    assert "horse" not in result.llm_content
    assert "horse" in full_output(engine, result.id)


def test_a_cancelled_call_keeps_its_rows_so_far_and_masks_them(engine, root, monkeypatch):
    def cancelled_at_python(path, *_):
        if path.endswith(".py"):
            raise CancelledError

    monkeypatch.setattr(analysis, "parse", cancelled_at_python)
    (root / ".env").write_text("SESSION_SECRET=made-up-horse-battery\n")
    (root / "a.py").write_text("SESSION_SECRET\n")
    result = execute(engine, "find_references", symbol="SESSION_SECRET")
    assert result.status == "cancelled"
    assert "1: SESSION_SECRET=[toolgist: masked]" in result.llm_content
