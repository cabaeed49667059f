from typing import Any


def get_stats(engine: Any) -> Any:
    return engine.results.stats()
