"""Real outputs: every summary keeps its facts and its length, and a few are pinned word for word.

`pytest --snapshot-update` refreshes those few; read the difference.
"""

import pytest

from tests.cases import load_cases

CASES = {case.name: case for case in load_cases()}
BUDGET = 2000
PASSING_RUN_CHARS = 1200
# One for each way of reading an output, and few enough to review.
PINNED = [
    "alembic-upgrade-index-on-missing-column",
    "asan-heap-overflow-in-yaml-parser",
    "bats-tap-two-failures-with-output",
    "cargo-build-smallvec-type-errors",
    "cargo-test-strsim-two-causes",
    "ci-gha-python-truncation-tests-fail",
    "ci-gitlab-autotools-libyaml-link-failure",
    "ci-server-never-ready-cause-in-later-step",
    "ctest-cjson-segfault-and-assertion",
    "eslint-express-errors-among-warnings",
    "find-werkzeug-all-files",
    "git-diff-click-rename-and-default",
    "git-log-stat-history",
    "git-status-in-stopped-rebase",
    "go-test-mux-subtests-status-and-header",
    "grep-rn-deprecated-express",
    "gxx-tinyxml2-const-and-overload",
    "java-executor-suppressed-and-caused-by",
    "jest-commander-message-and-typeerror",
    "json-npm-ls-tree-with-problems",
    "maven-codec-two-causes-in-two-classes",
    "mypy-renamed-attribute-and-return",
    "pip-resolution-conflict-after-backtracking",
    "pylint-two-errors-among-conventions",
    "pytest-semver-passes-verbose-error-names",
    "pytest-short-tb-policy-keyerror-and-boundary",
    "python-pandas-keyerror-chain-after-log",
    "tsc-ajv-renamed-member-and-return",
    "uvicorn-log-two-tracebacks",
    "vitest-checkout-three-failures",
]


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_summary_keeps_the_facts_within_its_length(engine, case):
    result = case.result(engine)
    assert set(case.faults(result.llm_content)) <= set(case.spec.get("knownLost", []))
    wants_more = "coverage" in case.name or case.spec["family"] == "ci-log"
    passed = result.success and result.metadata.data.get("passed") and not wants_more
    assert len(result.llm_content) <= (PASSING_RUN_CHARS if passed else BUDGET)


@pytest.mark.parametrize("name", PINNED)
def test_the_summary_reads_as_before(engine, name, snapshot):
    result = CASES[name].result(engine)
    assert f"{result.inline}\n\n{result.llm_content}".replace(result.id, "ID") == snapshot
