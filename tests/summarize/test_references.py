import pytest

from tests.support import execute
from toolgist_protocol import ExecuteToolParams


def write_callers(path, count):
    call = "def caller_{}():\n    return price(a_rather_long_argument, and_another_one)\n"
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(map(call.format, range(count))))


@pytest.fixture(autouse=True)
def definition(root):
    (root / "pricing.py").write_text("def price(item, tax): pass\n")


def test_code_gives_way_before_places(engine, root):
    write_callers(root / "a.py", 50)
    text = execute(engine, "find_references", symbol="price").llm_content
    assert text.startswith("Found 51 references to price in 2 files.")
    assert "1: [definition] def price(item, tax)" in text
    for n in range(50):
        assert f"{2 * n + 2} in caller_{n}" in text or f"{2 * n + 2}: [in caller_{n}]" in text


def test_one_busy_file_does_not_crowd_out_the_others(engine, root):
    write_callers(root / "a.py", 2000)
    write_callers(root / "b.py", 1)
    text = execute(engine, "find_references", symbol="price").llm_content
    assert "b.py: 2 in caller_0" in text
    assert "a.py (2000): 2 in caller_0, " in text and ", […]\nb.py" in text


def test_too_many_files_are_counted_by_folder(engine, root):
    for number in range(200):
        write_callers(root / "pkg" / f"module{number}.py", 2)
    text = execute(engine, "find_references", symbol="price").llm_content
    assert text.startswith("Found 401 references to price in 201 files.")
    assert "[definition] def price" in text
    assert "pkg/ (400 in 200 files)" in text


def test_intent_raises_the_uses_that_match(engine, root):
    write_callers(root / "a.py", 900)
    params = ExecuteToolParams(
        tool="find_references", arguments={"symbol": "price"}, intent="caller_777"
    )
    assert "1556 in caller_777" in engine.execute(params).llm_content


@pytest.mark.parametrize("budget", [200, 333, 700, 3000])
def test_every_budget_holds_the_totals(engine, root, budget):
    for number in range(30):
        write_callers(root / f"module{number}.py", 5)
    result = execute(engine, "find_references", symbol="price", max_chars=budget)
    assert len(result.llm_content) <= budget
    assert result.llm_content.startswith("Found 151 references")
