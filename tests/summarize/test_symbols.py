import re

import pytest

from tests.support import execute


def write_classes(path, classes, methods):
    method = "    def step_{}_{}(self, first: int, second: str = '') -> None: pass\n"
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        "".join(
            f"class {path.stem.title()}{c}:\n"
            + "".join(method.format(c, m) for m in range(methods))
            for c in range(classes)
        )
    )


def test_fields_give_way_before_signatures(engine, root):
    fields = "".join(f"    field_{n}: int = {n}\n" for n in range(200))
    (root / "a.py").write_text(f"class A:\n{fields}    def run(self, fast): pass\n")
    text = execute(engine, "code_index", path="a.py").llm_content
    assert text.startswith(
        "Found 202 definitions in a.py (200 fields, 1 class, 1 method)\n"
        "a.py: +200 more fields\n  1-202: class A\n    202: def run(self, fast)\n"
    )


def test_signatures_give_way_before_names(engine, root):
    write_classes(root / "cart.py", 5, 15)
    text = execute(engine, "code_index").llm_content
    assert "1-16: class Cart0" in text
    assert len(set(re.findall(r"step_\d+_\d+", text))) == 75


def test_methods_give_way_before_classes_and_are_counted(engine, root):
    write_classes(root / "cart.py", 40, 20)
    text = execute(engine, "code_index").llm_content
    assert all(f"Cart{n} {21 * n + 1}," in text for n in range(40))
    assert "\ncart.py (840): Cart0 1, .step_0_0 2, " in text and ", […]\n" in text


def test_a_large_tree_is_counted_by_folder(engine, root):
    for number in range(200):
        write_classes(root / ("core", "web")[number % 2] / f"module{number}.py", 1, 4)
    result = execute(engine, "code_index")
    assert result.llm_content.startswith("Found 1000 definitions in 200 files (800 methods, 200 cl")
    assert "core/ (500 in 100 files)" in result.llm_content
    assert "Module0" in result.llm_content
    assert result.metadata.data["definitions"] == 1000


def test_an_exact_match_keeps_its_signature_among_many_others(engine, root):
    write_classes(root / "cart.py", 20, 20)
    (root / "z.py").write_text("def step(size): pass\n")
    text = execute(engine, "code_index", query="step").llm_content
    assert text.startswith(
        "Found 401 definitions matching step in 2 files. Exact: z.py:1\nz.py:1: def step(size)\n"
    )
    assert "step_0_0 2" in text


@pytest.mark.parametrize("query", ["", "step", "step_0_1"])
def test_every_budget_holds_the_totals(engine, root, query):
    for number in range(60):
        write_classes(root / "pkg" / f"module{number}.py", 2, 3)
    (root / "a.lua").write_text("print(step, step_0_1)\n" * 50)
    for budget in (200, 333, 700, 1500, 3000):
        result = execute(engine, "code_index", query=query, max_chars=budget)
        assert len(result.llm_content) <= budget
        assert result.llm_content.startswith(f"Found {result.response['count']} definitions")
        assert result.metadata.summarizer == "symbols"
