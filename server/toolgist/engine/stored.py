from typing import Any


def read_output(engine: Any, *request: Any) -> Any:
    return engine.results.read(*request)


def search_output(engine: Any, *request: Any) -> Any:
    return engine.results.search(*request)


def get_result(engine: Any, *request: Any) -> Any:
    return engine.results.get(*request)


def list_results(engine: Any, *request: Any) -> Any:
    return engine.results.list(*request)
