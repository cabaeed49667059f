"""Kilo, which is built on opencode 1 and takes its plugin."""

from toolgist.agents.opencode import Opencode

__all__ = ["AGENT"]


class Kilo(Opencode):
    name = "kilo"
    title = "Kilo"
    tested_version = "7.7.9"
    also_tested = ()


AGENT = Kilo()
