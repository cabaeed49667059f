import contextlib
import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Daemon, make_engine

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# What these test does not exist on Windows, or they drive it by POSIX's signals and terminals.
POSIX_ONLY = [
    "agents/*",
    "editors/*",
    "watch/*",
    "cli/test_commands.py",
    "cli/test_terminal.py",
    "engine/test_secret_roads.py",
    "lsp/test_lifetime.py",
    "store/test_crashes.py",
    "store/test_read_only.py",
    "tools/test_sandbox.py",
    "tools/test_sessions.py",
    "tools/test_terminals.py",
]
collect_ignore_glob = POSIX_ONLY if sys.platform == "win32" else []


def _symlink_or_skip(target, link, *rest, _symlink=os.symlink, **named):
    """Windows lets only some users make one, and Wine makes none and reports no error."""
    with contextlib.suppress(OSError):
        _symlink(target, link, *rest, **named)
    if not os.path.islink(link):
        pytest.skip("symlinks cannot be made here")


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    """On Windows, skips a test that asks for a session, or itself calls what only POSIX has."""
    if sys.platform != "win32":
        return (yield)
    given = getattr(pyfuncitem, "callspec", None)
    if given and given.params.get("session"):
        pytest.skip("Windows has no sessions")
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "symlink", _symlink_or_skip)
            return (yield)
    except AttributeError as error:
        caller = pytest.ExceptionInfo.from_exception(error).traceback[-1]
        if error.obj in (os, signal) and caller.path == pyfuncitem.path:
            pytest.skip(f"Windows has no {error.name}")
        raise


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_files(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(home / "config"))
        patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home / "config"))
        patch.setenv("TOOLGIST_STATE_DIR", str(home / "state"))
        yield


@pytest.fixture
def root(tmp_path):
    """An empty workspace."""
    (tmp_path / "root").mkdir()
    return (tmp_path / "root").resolve()


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def engine(root, state):
    engine = make_engine(root, state)
    yield engine
    engine.close()


@pytest.fixture
def daemon(root, state):
    with Daemon(root, state) as daemon:
        yield daemon
