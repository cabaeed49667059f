"""`toolgist watch`."""

import logging
import sys
from argparse import Namespace

from toolgist.cli.setup import fail, open_engine
from toolgist.watch.app import Watch

__all__ = ["main"]


def main(options: Namespace) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        fail("watch needs a terminal; `toolgist list` and `toolgist show` work in a pipe")
    with open_engine(options) as engine:
        app = Watch(engine)
        logging.disable()  # A warning would be printed across the screen.
        app.run()
    return app.return_code or 0
