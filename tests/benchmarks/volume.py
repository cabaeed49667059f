"""Large outputs: time, memory, paging, and what they cost the calls beside them."""

import compileall
import functools
import os
import random
import statistics
import string
import sys
import threading
from pathlib import Path

import toolgist
import toolgist_protocol
from tests.benchmarks.harness import (
    RTK,
    fresh_daemon,
    peak_megabytes,
    ratio,
    run,
    run_rtk,
    scratch,
    seconds,
)

MEGABYTE = 1_000_000
NEEDLE = "error: linker could not find symbol frobnicate"
BASELINE = "cat log | cat > copy; grep -ciE 'error|fail|panic' copy; rm copy"
COMMAND = "cat log; exit 1"
ORDINARY = "2026-03-01T12:{m:02}:{s:02} INFO worker-{w} compiled module {n} of {word} in {ms} ms\n"
SHAPES = {
    "200 MB, one error": (ORDINARY, 200),
    "2 GB, one error": (ORDINARY, 2000),
    "200 MB in one line": (ORDINARY.replace("\n", " "), 200),
    "200 MB, every line an error": (ORDINARY.replace("INFO", "ERROR"), 200),
}


def measure():
    yield from measure_everyday_sizes()
    for name, (line, megabytes) in SHAPES.items():
        with scratch() as root:
            write_log(root / "log", line, megabytes)
            yield from measure_log(name, root, rounds=5 if megabytes < 1000 else 1)


def measure_everyday_sizes():
    dice = random.Random(1)
    words = ["".join(dice.choices(string.ascii_lowercase, k=6)) for _ in range(5000)]

    def lines(template, count):
        return [template.format(*dice.choices(words, k=4), n=n, row=n % 900) for n in range(count)]

    quiet = lines("{} {} {}/{}.o step {n} in {row} ms\n", 60_000)
    errors = lines("src/{}.c:{row}:5: error: '{}_{n}' undeclared\n", 56_000)
    for name, text, needle, target in [
        ("3 MB, quiet lines", [*quiet[:30_000], NEEDLE + "\n", *quiet[30_000:]], NEEDLE, "12"),
        ("3 MB, distinct errors", errors, "undeclared", "24"),
    ]:
        with scratch() as root, fresh_daemon(root) as daemon:
            (root / "log").write_text("".join(text))
            baseline = functools.partial(run, "bash", "-c", BASELINE, cwd=root)
            execute = functools.partial(daemon.tool, "bash", command=COMMAND)
            assert needle in execute()["llmContent"]
            yield f"{name}: time / copy and grep", ratio(execute, baseline, 9), target
            if RTK:
                peer = ratio(functools.partial(run_rtk, COMMAND, root), baseline, 9)
                yield f"{name}: rtk err / copy and grep", peer, ""

    with scratch() as root, fresh_daemon(root) as daemon:
        (root / "small").write_text("".join(errors))
        (root / "large").write_text("".join(errors) * 11)
        small, large = (
            functools.partial(daemon.tool, "bash", command=f"cat {name}; exit 1")
            for name in ("small", "large")
        )
        yield "distinct errors: time for 3 MB / for 32 MB", ratio(small, large, 3), "1"

    for package in (toolgist, toolgist_protocol):  # As an install does.
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    with scratch() as root:
        build = lines("gcc -O2 -Wall -Iinclude -DNDEBUG -c src/{0}.c -o build/{0}.o\n", 1500)
        build[::25] = lines("src/{}.c:{row}:9: warning: unused '{}' [-Wunused-variable]\n", 60)
        (root / "log").write_text("".join([*build, "src/a.c:3:5: error: 'b' undeclared\n"]))
        command = [Path(sys.executable).with_name("toolgist"), "format", "--exit-code", "2", "log"]
        environment = {**os.environ, "TOOLGIST_STATE_DIR": str(root / "state")}
        cold = functools.partial(run, *command, cwd=root, env=environment, check=True)
        python = functools.partial(run, sys.executable, "-c", "pass")
        yield (
            "100 kB build log: cold toolgist format / python -c pass",
            ratio(cold, python, 21),
            "7",
        )
        if RTK:
            peer = ratio(functools.partial(run_rtk, COMMAND, root), python, 21)
            yield "100 kB build log: rtk err / python -c pass", peer, ""


def write_log(path, line, megabytes):
    dice, words = random.Random(1), ["core", "parser", "network", "storage", "widgets"]
    block = "".join(
        line.format(m=n // 60 % 60, s=n % 60, w=n % 8, n=n, word=dice.choice(words), ms=n % 977)
        for n in range(14_000)
    ).encode()
    with path.open("wb") as log:
        for half in range(2):
            for _ in range(megabytes * MEGABYTE // 2 // len(block)):
                log.write(block)
            log.write(b"" if half else f"{NEEDLE}{line[-1]}".encode())


def measure_log(name, root, rounds):
    def baseline():
        run("bash", "-c", BASELINE, cwd=root)

    target = "2" if name.endswith("one error") else ""
    with fresh_daemon(root) as daemon:
        results = []

        def execute():
            results.append(daemon.tool("bash", command=COMMAND))
            assert NEEDLE in results[-1]["llmContent"], results[-1]["llmContent"]

        yield f"{name}: time / copy and grep", ratio(execute, baseline, rounds), target
        yield f"{name}: peak MB", peak_megabytes(daemon), "120"
        if RTK and rounds > 1:
            peer = ratio(lambda: run_rtk(COMMAND, root), baseline, 1)
            yield f"{name}: rtk err / copy and grep", peer, ""
        if rounds == 1:
            yield f"{name}: last page / first page", paging(daemon, results[-1]), "2"
        yield (
            f"{name}: p99 of true meanwhile / idle median",
            disturbance(daemon, execute, rounds),
            "15",
        )


def paging(daemon, result):
    def page(offset):
        return lambda: daemon.request("readOutput", id=result["id"], offset=offset, limit=1000)

    return ratio(page(result["metadata"]["lines"] - 999), page(1), 50)


def disturbance(daemon, execute, rounds):
    def call():
        return seconds(lambda: daemon.tool("bash", command="true"))

    idle = statistics.median(call() for _ in range(300))
    heavy = threading.Thread(target=lambda: [execute() for _ in range(rounds)])
    heavy.start()
    meanwhile = []
    while heavy.is_alive():
        meanwhile.append(call())
    return statistics.quantiles(meanwhile, n=100, method="inclusive")[-1] / idle
