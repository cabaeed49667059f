import errno
import os
import signal
import subprocess
import sys

import pytest

from toolgist.files import atomic
from toolgist.files.disk import snapshot
from toolgist.files.errors import FileError


@pytest.fixture(params=["unnamed draft", "named draft"])
def path(request, root, monkeypatch):
    if request.param == "named draft":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    (root / "a").write_text("old")
    return root / "a"


def replace(path):
    return atomic.replace_file(path, b"new", snapshot(path, 100))


def test_a_full_disk_leaves_the_old_file_and_nothing_else(path, root, monkeypatch):
    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_room)
    for target in (path, root / "new/deep/b"):
        with pytest.raises(OSError, match="No space"):
            replace(target)
    assert (os.listdir(root), path.read_text()) == (["a"], "old")


def test_a_change_during_the_write_is_not_overwritten(path, root):
    old = snapshot(path, 100)
    path.write_text("theirs")
    with pytest.raises(FileError, match="another program"):
        atomic.replace_file(path, b"new", old)
    assert (os.listdir(root), path.read_text()) == (["a"], "theirs")


def test_a_new_file_has_the_usual_mode(path, root):
    replace(root / "b")
    assert (root / "b").stat().st_mode == path.stat().st_mode


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_survives(path):
    os.chown(path, 1234, 5678)
    replace(path)
    assert (path.stat().st_uid, path.stat().st_gid, path.read_text()) == (1234, 5678, "new")


def test_extended_attributes_survive(path):
    try:
        os.setxattr(path, "user.label", b"kept")
    except (AttributeError, OSError):
        pytest.skip("no extended attributes here")
    replace(path)
    assert os.getxattr(path, "user.label") == b"kept"


KILLED = """
import os, signal, sys
from pathlib import Path
from toolgist.files.atomic import replace_file
from toolgist.files.disk import snapshot
setattr(os, sys.argv[1], lambda *_: os.kill(os.getpid(), signal.SIGKILL))
replace_file(Path("a"), b"new" * 100_000, snapshot(Path("a"), 100))
"""


@pytest.mark.parametrize("step", ["fchown", "fsync", "replace"])
def test_a_kill_at_any_step_leaves_the_old_file_whole(root, step):
    (root / "a").write_text("old")
    ended = subprocess.run([sys.executable, "-c", KILLED, step], cwd=root)
    assert (ended.returncode, (root / "a").read_text()) == (-signal.SIGKILL, "old")


@pytest.mark.skipif(sys.platform != "linux", reason="needs extended attributes")
def test_attributes_are_copied_while_the_new_file_can_still_be_written(path, monkeypatch):
    """Only root may set `user.*` on a read-only file, so the order is what this can check."""
    modes = []
    path.chmod(0o444)
    monkeypatch.setattr(os, "listxattr", lambda _: ["user.label"])
    monkeypatch.setattr(os, "getxattr", lambda *_: b"kept")
    monkeypatch.setattr(os, "setxattr", lambda new, *_: modes.append(os.stat(new).st_mode & 0o777))
    replace(path)
    assert (modes, path.stat().st_mode & 0o777) == ([0o600], 0o444)
