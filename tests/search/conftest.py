import os
import shutil

import pytest

from tests.support import make_engine


@pytest.fixture(params=["ripgrep", "built-in"])
def searcher(request, monkeypatch, caplog):
    """Runs a test once with each engine."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    if request.param == "built-in":
        monkeypatch.setattr("toolgist.tools.search.grep._ripgrep", lambda _: None)
    elif not shutil.which("rg"):
        pytest.skip("ripgrep is not on PATH")
    yield request.param
    assert not caplog.get_records("call"), "ripgrep or a summarizer failed"


@pytest.fixture
def engine(root, state, searcher):
    engine = make_engine(root, state, fallbackEncoding="cp1252")
    yield engine
    engine.close()
