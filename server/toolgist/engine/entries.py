from toolgist.engine.results import _entry as entry_of

__all__ = ["entry_of"]
