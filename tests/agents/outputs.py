"""Outputs of each kind that the promise tells apart, in about so many characters."""

import json
import random

_WORDS = [
    "the",
    "a",
    "parser",
    "keeps",
    "every",
    "token",
    "until",
    "its",
    "caller",
    "asks",
    "for",
    "one",
    "that",
    "was",
    "never",
    "read",
]


def _grown(chars, line):
    lines, size = [], 0
    while size < chars:
        lines.append(line(len(lines)))
        size += len(lines[-1])
    return "".join(lines)


def _sentence(seed):
    return " ".join(random.Random(seed).choices(_WORDS, k=12))


def source(chars):
    return _grown(chars, lambda n: f"value_{n} = compute({n}, {_sentence(n)!r})\n")


def prose(chars):
    return _grown(chars, lambda n: f"{_sentence(n).capitalize()}.\n")


def diff(chars):
    def file(n):
        head = f"diff --git a/m{n}.py b/m{n}.py\n--- a/m{n}.py\n+++ b/m{n}.py\n@@ -1,5 +1,5 @@\n"
        return head + "".join(
            f"{sign}# {_sentence(f'{n}{sign}{k}')}\n" for sign in "-+" for k in range(5)
        )

    return _grown(chars, file)


def comments(chars):
    records = [{"id": n, "user": "a", "body": _sentence(n)} for n in range(chars // 115)]
    return json.dumps(records, indent=1) + "\n"


def search(chars):
    folder = "server/application/services/billing"
    return _grown(chars, lambda n: f"{folder}/part_{n // 20}.py:{n + 1}:    charge({n})\n")


def listing(chars):
    return _grown(chars, lambda n: f"server/application/services/area_{n // 40}/file_{n}.py\n")


def failing_tests(chars):
    passed = _grown(chars, lambda n: f"tests/test_cart.py::test_case_{n} PASSED [ 50%]\n")
    return (
        "============================= test session starts ==============================\n"
        f"{passed}tests/test_cart.py::test_total FAILED [100%]\n\n"
        "=================================== FAILURES ===================================\n"
        "__________________________________ test_total __________________________________\n\n"
        "    def test_total():\n>       assert total() == 0\nE       assert 500 == 0\n\n"
        "tests/test_cart.py:9: AssertionError\n"
        "=========================== short test summary info ============================\n"
        "FAILED tests/test_cart.py::test_total - assert 500 == 0\n"
        f"======== 1 failed, {passed.count(chr(10))} passed in 0.50s ========\n"
    )
