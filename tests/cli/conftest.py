import os
import subprocess

import pytest

from tests.support import TOOLGIST


@pytest.fixture
def toolgist(root, state):
    """Runs the command in the workspace, on the store of the `engine` fixture."""

    def run(*words, **options):
        environment = {**os.environ, "TOOLGIST_STATE_DIR": str(state)}
        command = [*TOOLGIST, *words]
        return subprocess.run(command, cwd=root, env=environment, capture_output=True, **options)

    return run
