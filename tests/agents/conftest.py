import os

import pytest

from tests.agents.scratch import Scratch, can_isolate


@pytest.fixture
def scratch(tmp_path_factory):
    if not can_isolate():
        reason = "needs Linux's unshare and ip, and the right to make namespaces"
        (pytest.fail if os.environ.get("TOOLGIST_TEST_AGENTS") else pytest.skip)(reason)
    # A short name, because Claude Code's sandbox puts sockets there, whose paths are limited.
    return Scratch(tmp_path_factory.mktemp("s"))
