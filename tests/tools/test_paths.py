"""Names as other systems spell them: in another case, with backslashes, and in a URI."""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support import Daemon, execute, make_engine

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' paths")


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture(scope="module")
def caseless(tmp_path_factory):
    """A folder on a disk that ignores case: the system's own, or else a small exFAT image."""
    folder = tmp_path_factory.mktemp("disk").resolve()
    if folder.with_name(folder.name.upper()).exists():
        yield folder
        return
    image = folder.with_suffix(".img")
    image.write_bytes(bytes(8 << 20))
    with contextlib.ExitStack() as undo:
        try:
            run("mkfs.exfat", image)
            device = run("losetup", "--find", "--show", image)
            undo.callback(run, "losetup", "--detach", device)
            run("mount.exfat-fuse", device, folder)
            undo.callback(run, "umount", "--lazy", folder)
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("needs a disk that ignores case, or root with exfatprogs and exfat-fuse")
        yield folder


@pytest.fixture
def root(caseless):
    folder = Path(tempfile.mkdtemp(dir=caseless), "Shop")
    (folder / "src").mkdir(parents=True)
    (folder / "src/button.tsx").write_bytes(b"old\n")
    return folder


def patch(engine, *rows):
    return execute(engine, "apply_patch", patch="\n".join([*rows, "*** End Patch"]))


@pytest.mark.parametrize(
    "rows",
    [
        ["*** Update File: src/button.tsx", "*** Move to: src/Button.tsx", "-old", "+new"],
        ["*** Update File: SRC/BUTTON.tsx", "*** Move to: src/Button.tsx", "-old", "+new"],
        ["*** Delete File: src/button.tsx", "*** Add File: src/Button.tsx", "+new"],
    ],
)
def test_a_file_is_renamed_by_its_case(engine, root, rows):
    assert patch(engine, *rows).error is None
    assert os.listdir(root / "src") == ["Button.tsx"]
    assert (root / "src/Button.tsx").read_bytes() == b"new\n"


def test_a_name_in_another_case_is_taken(engine, root):
    (root / "a").write_bytes(b"a\n")
    assert "exists" in patch(engine, "*** Update File: a", "*** Move to: src/BUTTON.tsx").error
    assert patch(engine, "*** Add File: b", "+1", "*** Add File: B", "+2").error
    assert patch(engine, "*** Update File: src/button.tsx", "*** Move to: Src/button.tsx").error
    assert sorted(os.listdir(root)) == ["a", "src"]
    assert (root / "src/button.tsx").read_bytes() == b"old\n"


def test_a_change_keeps_the_case_of_the_name(engine, root):
    edited = execute(engine, "file_edit", path="SRC/Button.TSX", old="old", new="new")
    assert edited.metadata.files == ["src/button.tsx"]
    assert execute(engine, "file_write", path="src/BUTTON.tsx", content="x").success
    assert os.listdir(root / "src") == ["button.tsx"]


def test_a_write_is_stale_under_any_spelling(engine, root):
    execute(engine, "file_read", path="src/Button.tsx")
    (root / "src/button.tsx").write_bytes(b"theirs\n")
    assert "stale" in execute(engine, "file_write", path="src/BUTTON.tsx", content="x").error


@pytest.mark.parametrize("spell", [str.upper, str.lower])
def test_a_root_may_be_spelled_in_another_case(root, state, spell):
    other = root.with_name(spell(root.name))
    for folder, named in ((root, other), (other, root)):
        with contextlib.closing(make_engine(folder, state)) as engine:
            read = execute(engine, "file_read", path=str(named / "src/button.tsx"))
            assert (read.llm_content, read.metadata.files) == ("old\n", ["src/button.tsx"])
            found = execute(engine, "grep", pattern="old", path=str(named / "SRC"))
            assert found.llm_content == "src/button.tsx:1:old\n"
            assert "outside" in execute(engine, "file_read", path=f"{named}x/a").error


def test_unsaved_text_is_found_under_any_spelling(root, state):
    with Daemon(root, state) as daemon:
        uri = (root.with_name("SHOP") / "src/Button.tsx").as_uri()
        document = {"uri": uri, "languageId": "x", "version": 1, "text": "typed\n"}
        daemon.notify("textDocument/didOpen", textDocument=document)
        assert daemon.tool("file_read", path="src/BUTTON.tsx")["llmContent"] == "typed\n"
        assert daemon.tool("grep", pattern=".")["llmContent"] == "src/button.tsx:1:typed\n"


@on_windows
@pytest.mark.parametrize("glob", [r"src\*.tsx", r".\src\**\*.{ts,tsx}", r"**\button.*", "ABSOLUTE"])
def test_a_backslash_parts_folders_in_a_glob(engine, root, glob):
    glob = glob.replace("ABSOLUTE", str(root / "src" / "*"))
    assert execute(engine, "glob", pattern=glob).llm_content == "src/button.tsx\n"
    assert execute(engine, "grep", pattern="old", glob=glob).response["count"] == 1
    assert execute(engine, "grep", pattern="old", exclude=r"src\*").response["count"] == 0


@on_windows
def test_a_drive_is_known_as_editors_and_git_bash_write_it(engine, root):
    drive, rest = root.drive[0].lower(), Path(root, "src/button.tsx").as_posix()[2:]
    for path in (f"file:///{drive}%3A{rest}", f"file:///{drive}:{rest}", f"/{drive}{rest}"):
        assert execute(engine, "file_read", path=path).llm_content == "old\n"
