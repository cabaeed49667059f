import os

import pytest

from tests.agents.scratch import Scratch, can_isolate


@pytest.fixture
def scratch(tmp_path):
    if not can_isolate():
        reason = "needs Linux's unshare and ip, and the right to make namespaces"
        (pytest.fail if os.environ.get("TOOLGIST_TEST_AGENTS") else pytest.skip)(reason)
    return Scratch(tmp_path)
