"""Problems from real runs of pytest, make and gcc, as a daemon that starts afterwards sees them."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support import execute
from toolgist.panel.page import load_page
from toolgist.panel.problems import Problems

DEMO = Path(__file__).parents[2] / "examples" / "demo"
PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {sys.executable} -B -m pytest"
FREE, OVERSEAS = "tests/test_cart.py:12", "shop/cart.py:17"


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def placed(engine):
    problems = Problems(engine)
    problems.restore(engine.results.follow().start(engine.folders))
    return [one for found in problems.changes().values() for one in found]


def shown(engine):
    return sorted(
        f"{one.problem.source.relative_to(engine.folders[0]).as_posix()}:{one.row + 1}"
        + (" earlier" if one.is_earlier else "")
        for one in placed(engine)
    )


def run(engine, command, **arguments):
    return execute(engine, "bash", command=command.replace("pytest", PYTEST), **arguments)


@pytest.fixture
def demo(root):
    shutil.copytree(DEMO, root, dirs_exist_ok=True)
    return root


def test_a_problem_outlives_edits_elsewhere_in_its_file(engine, demo):
    run(engine, "pytest")
    replace(demo / "shop/cart.py", "amount > FREE", "amount >= FREE")
    run(engine, "pytest -k free")
    assert shown(engine) == [f"{OVERSEAS} earlier"]
    replace(demo / "shop/cart.py", "import logging\n", "import logging\nimport os\n")
    assert shown(engine) == ["shop/cart.py:18 earlier"]
    replace(demo / "shop/cart.py", "return SHIPPING[zone]", "return SHIPPING.get(zone)")
    assert shown(engine) == []


@pytest.mark.parametrize(
    ("first", "later", "left"),
    [
        ("pytest", "pytest -x", [OVERSEAS]),
        ("pytest -v", "pytest -qx", [OVERSEAS]),
        ("pytest -q", "pytest -xv", [OVERSEAS]),
        ("pytest -x", "pytest -x", [OVERSEAS]),
        ("pytest", "pytest -x --tb=short | tail -16", [OVERSEAS, f"{FREE} earlier"]),
        ("pytest", "pytest -x -k 'not free'", [OVERSEAS, f"{FREE} earlier"]),
    ],
)
def test_a_run_that_stops_early_clears_what_it_shows_to_pass(engine, demo, first, later, left):
    run(engine, first)
    replace(demo / "shop/cart.py", "amount > FREE", "amount >= FREE")
    run(engine, later)
    assert shown(engine) == left


@pytest.mark.parametrize(("first", "later"), [("pytest -x", "pytest -x"), ("pytest", "pytest -q")])
def test_a_test_that_was_not_reached_stays_as_from_an_earlier_run(engine, demo, first, later):
    run(engine, first)
    replace(demo / "pytest.ini", "addopts =", "addopts = -x")
    replace(demo / "tests/test_cart.py", "[name] * count", "[name] * count + 1")
    run(engine, later)
    assert {f"{FREE} earlier", "tests/test_cart.py:8"} <= set(shown(engine))


def test_a_run_that_cannot_collect_its_tests_clears_none(engine, demo):
    run(engine, "pytest")
    replace(demo / "tests/test_cart.py", "import pytest", "import absent")
    run(engine, "pytest")
    assert shown(engine) == [f"{OVERSEAS} earlier", "tests/test_cart.py:1", f"{FREE} earlier"]


def test_a_failure_is_listed_once_whichever_folder_it_was_run_in(engine, demo):
    run(engine, "pytest -q", cwd="tests")
    run(engine, "pytest -x")
    assert shown(engine) == [f"{OVERSEAS} earlier", FREE]


@pytest.fixture
def projects(root):
    """Three folders that each have src/main.c, with an error in the last two."""
    if not (shutil.which("make") and shutil.which("gcc")):
        pytest.skip("needs make and gcc")
    for name, value in (("app", "0"), ("lib", "nothing"), ("tools", "nothing")):
        (root / name / "src").mkdir(parents=True)
        (root / name / "src/main.c").write_text(f"int main(void) {{\n\t\treturn {value};\n}}\n")
        (root / name / "Makefile").write_text("all:\n\tgcc -fsyntax-only src/main.c\n")
    (root / "Makefile").write_text("all:\n\t$(MAKE) -C app\n\t$(MAKE) -C lib\n")
    return root


@pytest.mark.parametrize(
    ("command", "cwd"), [("make -C ../lib", "app"), ("make -s -C lib", "."), ("make", ".")]
)
def test_problems_and_links_follow_make_to_the_word_that_gcc_means(engine, projects, command, cwd):
    result = run(engine, command, cwd=cwd)
    ((problem, row, column, text, _),) = placed(engine)
    assert (problem.source, row, text[column - 1 :]) == (projects / "lib/src/main.c", 1, "nothing;")
    link = load_page(engine, result.id).link_at(problem.finding.output_line - 1, 0)
    assert (link.source, link.line, link.column) == (problem.source, 2, column)


def test_a_make_clears_only_the_folders_that_it_built(engine, projects):
    run(engine, "make -C lib")
    run(engine, "make -C tools")
    run(engine, "make -C app")
    assert shown(engine) == ["lib/src/main.c:2", "tools/src/main.c:2"]
    replace(projects / "lib/src/main.c", "int main", "int nothing; int main")
    run(engine, "make")
    assert shown(engine) == ["tools/src/main.c:2"]
