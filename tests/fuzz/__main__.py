"""`python -m tests.fuzz [TARGET] [libFuzzer flags]`. An input that fails is left as `crash-*`."""

import gzip
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["toolgist"]):
    from tests.fuzz.targets import CALLS, TARGETS
    from toolgist.lsp.transport import frame

CASES = Path(__file__).parents[1] / "fixtures" / "cases"
SEED_BYTES = 4000
FLAGS = ["-max_total_time=60", "-timeout=10", f"-max_len={SEED_BYTES}", "-seed=1"]


def seeds(name):
    if name == "frames":
        yield frame(b'{"jsonrpc": "2.0", "id": 1, "method": "listTools", "params": {}}') * 2
        return
    dice = random.Random(1)
    for path in sorted(CASES.glob("**/output.txt.gz")):
        output = gzip.decompress(path.read_bytes())
        for choice in (1, dice.randrange(2 * len(CALLS))):
            start = len(output) if choice == 1 else dice.randrange(len(output))
            yield bytes([choice]) + output[max(0, start - SEED_BYTES + 1) : start]


def fuzz(name, flags):
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds(name)):
            Path(corpus, str(number)).write_bytes(seed)
        # Summarizers are imported on first use, so instrumenting has to go on while fuzzing.
        with atheris.instrument_imports(include=["toolgist"]):
            atheris.Setup([sys.argv[0], corpus, *FLAGS, *flags], TARGETS[name])
            atheris.Fuzz()


if sys.argv[1:]:
    fuzz(sys.argv[1], sys.argv[2:])
else:  # libFuzzer ends the process, so each target gets its own.
    sys.exit(max(subprocess.call([sys.executable, "-m", "tests.fuzz", name]) for name in TARGETS))
