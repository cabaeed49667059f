"""The off switch for every agent: a file beside the user's settings."""

from pathlib import Path

from toolgist.system.folders import settings_file

__all__ = ["is_paused", "pause", "pause_file", "resume"]


def pause_file() -> Path:
    return settings_file().with_name("paused")


def is_paused() -> bool:
    return pause_file().exists()


def pause() -> None:
    pause_file().parent.mkdir(parents=True, exist_ok=True)
    pause_file().touch()


def resume() -> None:
    pause_file().unlink(missing_ok=True)
