"""`toolgist pause`."""

from argparse import Namespace

from toolgist.agents.pause import pause
from toolgist.cli.terminal import print_text

__all__ = ["PAUSED", "main"]

PAUSED = "paused, so no agent's result is changed or stored. To go on: toolgist resume"


def main(options: Namespace) -> int:
    pause()
    print_text(f"toolgist is {PAUSED}")
    return 0
