import pytest

from tests.code.samples import SAMPLES, marked
from toolgist.code.analysis import read_uses


def read(path, text, name="price"):
    return read_uses(path, text, lambda: None, name)


@pytest.mark.parametrize("path", SAMPLES)
def test_uses_are_in_code_and_interpolations_but_not_in_comments_or_strings(path):
    reading = read(path, SAMPLES[path])
    found = [(use.line, use.enclosing) for use in reading.uses]
    assert found == marked(SAMPLES[path], r"uses(?: in (.+?))?")
    assert reading.mentions > 0
    assert not reading.by_word


@pytest.mark.parametrize(
    ("path", "text", "name", "lines"),
    [
        ("a.py", "été = 1\nétés = 2\nl_été = 3\nréété = 4\nprint(été)\n", "été", [1, 5]),
        ("a.rb", "valid?\nvalid\nx.valid?(1)\n", "valid?", [1, 3]),
        ("a.js", "$el.hide()\nmy$el.hide()\nel.hide()\n", "$el", [1]),
        ("a.js", "class A {\n  #n = 1\n  f() { this.#n }\n}\n", "#n", [2, 3]),
        ("a.php", "$price = 1;\n// price\n$prices;\n", "price", [1, 2]),
        ("a.java", "class A { String s; }\n", "String", [1]),
        ("a.cpp", "class SHOP_API A {};\n", "SHOP_API", [1]),
    ],
)
def test_only_the_whole_name_counts(path, text, name, lines):
    assert [use.line for use in read(path, text, name).uses] == lines


def test_a_definition_is_marked_and_encloses_its_own_recursion():
    uses = read("a.py", "class A:\n  def price(s):\n    return price(price)\n").uses
    found = [(use.line, use.defines, use.enclosing, use.times) for use in uses]
    assert found == [(2, "method", "A", 1), (3, "", "A.price", 2)]


def test_a_minified_line_is_shown_round_its_first_use():
    [use] = read("a.js", "é();" * 20_000 + "price(1);" + "b();" * 20_000 + "price(2)").uses
    assert use.times == 2
    assert "é();price(1);b()" in use.text
    assert len(use.text) < 300
