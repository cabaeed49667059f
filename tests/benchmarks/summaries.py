"""The share of facts that summaries keep, beside head-and-tail truncation to the same budget.

    python -m tests.benchmarks.summaries [--budget CHARS] [--faults] [--show NAME] [FOLDER]

FOLDER holds cases as tests/fixtures/cases does. Each case weighs the same.
"""

import argparse
from collections import defaultdict
from statistics import mean

from tests.benchmarks.harness import ratio, scratch
from tests.cases import FOLDER, load_cases
from tests.support import make_engine
from toolgist.core.subject import Excerpt, Subject
from toolgist.summarize.choose import built_in
from toolgist.text.terminal import clean

BUDGET = 2000
# Lines that make patterns backtrack or problems pile up.
HOSTILE = {
    "distinct errors": lambda n: f"error: {n:x} failed in {n:x}.c:{n}",
    "long runs": lambda n: "FAIL " + ("a.", " ", "1:", "^", "_ ", "a::")[n % 6] * 330,
    "nested titles": lambda n: " " * (n % 200) + f"{n}) failure {n:x}:",
}


def truncated(output, budget):
    text, start = clean(output, redraws=True), budget // 5
    return text if len(text) <= budget else text[:start] + text[start - budget :]


def summary_of(case, budget):
    with scratch() as folder:  # A store of its own, or it would count as a re-run of the last.
        engine = make_engine(folder, folder / "state", hardCap=budget)
        try:
            return case.result(engine, max_chars=budget).llm_content
        finally:
            engine.close()


def groups_of(case):
    family = case.spec["family"]
    if family == "ci-log":
        return ["CI logs"]
    return ["commands", "commands with no family"][: 1 + (family == "unfamiliar")]


def kept(case, text):
    return max(0, 1 - len(case.faults(text)) / len(case.spec["facts"]))


def scores(summaries, budget):
    groups = defaultdict(list)
    for case, text in summaries:
        for group in groups_of(case):
            groups[group].append((case, text))
    for group, members in sorted(groups.items(), key=lambda item: item[0].swapcase()):
        title = f"{group} ({len(members)})"
        plain = mean(kept(case, truncated(case.output, budget)) for case, _ in members)
        yield f"{title}: % of facts", 100 * mean(kept(*member) for member in members), ""
        yield f"{title}: % of facts, head and tail", 100 * plain, ""
        yield f"{title}: mean characters", mean(len(text) for _, text in members), ""


def growth(make_line):
    def work(count):
        lines = [make_line(number) for number in range(count)]
        numbers = range(1, count + 1)
        output = Excerpt(lines=lines, numbers=numbers, total_lines=count, total_chars=0, text="")
        return lambda: built_in(Subject(tool="bash", output=output, status="failed", exit_code=1))

    return ratio(work(8000), work(2000), rounds=3)


def measure():
    yield from scores([(case, summary_of(case, BUDGET)) for case in load_cases()], BUDGET)
    for name, make_line in HOSTILE.items():
        yield f"time for four times the lines: {name}", growth(make_line), "about 4 or less"


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("folder", nargs="?", default=FOLDER)
    parser.add_argument("--budget", type=int, default=BUDGET)
    parser.add_argument("--faults", action="store_true", help="list the facts that were lost")
    parser.add_argument("--show", metavar="NAME", help="print the summaries of matching cases")
    options = parser.parse_args()
    if not (cases := load_cases(options.folder)):
        parser.error(f"no folder in {options.folder} has a case.json")
    summaries = [(case, summary_of(case, options.budget)) for case in cases]
    for case, text in summaries:
        if options.show and options.show in case.name:
            print(f"--- {case.name}\n{text}\n")
        if options.faults and (faults := case.faults(text)):
            print(f"{case.name}: {'; '.join(faults)}")
    for what, figure, _ in scores(summaries, options.budget):
        print(f"{what:<64}{figure:>8.1f}")


if __name__ == "__main__":
    main()
