"""Each shape of output at the largest size that is read whole, beside ten times as much."""

import contextlib
import json
import random
import string

from tests.benchmarks.harness import ratio, scratch
from tests.support import make_engine
from toolgist_protocol import FormatResultParams

WHOLE, SAMPLED = 75_000, 750_000
STAMP = "2026-03-01T12:{m:02}:{s:02}"
RECORD = {"time": STAMP, "level": "{level}", "msg": "{0} {1}", "took": "{row}"}
# The command that is said to have printed it, its exit code, and the form of its lines.
SHAPES = {
    "a failing build": ("make", 2, "{0} {1} {2}/{3}.o step {n} in {row} ms"),
    "a passing build": ("make", 0, "gcc -c src/{0}.c -o build/{1}.o"),
    "compiler errors": ("make", 2, "src/{0}.c:{row}:5: error: '{1}_{n}' undeclared"),
    "a test run": ("pytest -v", 0, "tests/test_{file}.py::test_{0}_{n} PASSED [ 50%]"),
    "a log, all distinct": ("./serve", 0, STAMP + " {level} {0} {1} {2} in {row} ms"),
    "a log, repetitive": ("./serve", 0, STAMP + " {level} worker-{s} took job {n} in {row} ms"),
    "a JSON log": ("./serve", 0, "{" + json.dumps(RECORD) + "}"),
    "JSON lines": ("./export", 0, '{{"id": {n}, "name": "{0}", "size": {row}}}'),
    "a search": ("grep -rn a .", 0, "src/{file}.py:{n}:    {0} = {1}(a)"),
    "a listing": ("find .", 0, "./src/{file}/{0}_{n}.py"),
    "a table": ("./export", 0, "{0},{n},{level},{row}"),
    "a view": ("cat a.py", 0, "    {0} = {1}({2}, {row})"),
    "a diff": ("git diff", 0, "+    {0} = {1}({2}, {row})"),
    "commits": ("git log --oneline", 0, "{hash:07x} {0} {1} {2}"),
}
HEADS = {
    "a table": "name,id,level,size\n",
    "a diff": "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -0,0 +1,{count} @@\n",
}


def text_of(shape, count):
    dice = random.Random(1)
    words = ["".join(dice.choices(string.ascii_lowercase, k=6)) for _ in range(5000)]
    lines = (
        SHAPES[shape][2].format(
            *dice.choices(words, k=4),
            n=n + 1,
            row=n % 900,
            m=n // 60 % 60,
            s=n % 60,
            file=words[n // 200],
            hash=dice.getrandbits(28),
            level="ERROR" if n % 5000 == 7 else "INFO",
        )
        for n in range(count)
    )
    return HEADS.get(shape, "").format(count=count) + "\n".join(lines) + "\n"


def formatter(engine, shape, count):
    command, code, _ = SHAPES[shape]
    params = FormatResultParams(tool="bash", arguments={"command": command}, exit_code=code)
    data = text_of(shape, count).encode()
    chunks = [data[at : at + (1 << 20)] for at in range(0, len(data), 1 << 20)]
    return lambda: engine.format(params, iter(chunks))


def measure():
    for shape in SHAPES:
        with scratch() as root, contextlib.closing(make_engine(root, root / "state")) as engine:
            smaller, larger = (formatter(engine, shape, count) for count in (WHOLE, SAMPLED))
            yield f"{shape}: time for 75,000 lines / for 750,000", ratio(smaller, larger, 3), ""
