"""`toolgist resume`."""

from argparse import Namespace

from toolgist.agents.pause import is_paused, resume
from toolgist.cli.terminal import print_text

__all__ = ["main"]


def main(options: Namespace) -> int:
    was_paused = is_paused()
    resume()
    print_text("Resumed, from each agent's next call." if was_paused else "It was not paused.")
    return 0
