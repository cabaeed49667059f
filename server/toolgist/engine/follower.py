from toolgist.engine.results import Follower

__all__ = ["Follower"]
