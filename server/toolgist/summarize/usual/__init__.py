"""What is usual in an output, and what is not, from its own shape and with no vocabulary."""

from toolgist.summarize.usual.lines import Usual

__all__ = ["Usual"]
