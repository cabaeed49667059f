import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import execute, full_output
from toolgist.text.notices import MASK


def write(engine, content, path="a.txt", **more):
    return execute(engine, "file_write", path=path, content=content, **more)


def test_a_new_file_gets_its_folders(engine, root):
    result = write(engine, "é語😀\r\nb\n", "new/{a} b.txt")
    assert (root / "new/{a} b.txt").read_bytes() == "é語😀\r\nb\n".encode()
    assert result.llm_content == "Created new/{a} b.txt: 2 lines, 13 bytes"
    assert result.response["bytes"] == 13


def test_an_empty_file_can_be_made(engine, root):
    assert write(engine, "").status == "ok"
    assert (root / "a.txt").read_bytes() == b""


@pytest.mark.parametrize(
    ("before", "content", "after"),
    [
        (b"a\r\nb\r\n", "a\nx\ny\n", b"a\r\nx\r\ny\r\n"),
        (b"a\r\nb\nc\r\n", "new\na\nB\nc\nd", b"new\r\na\r\nB\nc\r\nd"),
        (b"a\nb\n", "a\r\nb\r\n", b"a\r\nb\r\n"),
        (b"a\r\nb", "a\nb\n", b"a\r\nb\r\n"),
        (b"\xef\xbb\xbfa\n", "b\n", b"\xef\xbb\xbfb\n"),
        (b"\xef\xbb\xbfa\n", "\ufeffb\n", b"\xef\xbb\xbfb\n"),
        (b"\xef\xbb\xbf", "b", b"\xef\xbb\xbfb"),
        ("\ufeffa\r\n".encode("utf-16-be"), "語\n", "\ufeff語\r\n".encode("utf-16-be")),
        (b"caf\xe9 \x81\n", "café \x81\nthé\n", b"caf\xe9 \x81\nth\xe9\n"),
        (b"a\n", "", b""),
        (b"", "a\n", b"a\n"),
    ],
)
def test_a_write_keeps_encoding_mark_and_line_ends(engine, root, before, content, after):
    (root / "a.txt").write_bytes(before)
    result = write(engine, content)
    assert ((root / "a.txt").read_bytes(), result.response["bytes"]) == (after, len(after))


def test_what_a_write_replaced_is_in_its_output(engine, root):
    (root / "a.txt").write_bytes(b"old\n")
    result = write(engine, "new\n")
    assert full_output(engine, result.id).endswith("@@ -1 +1 @@\n-old\n+new\n")


def test_writing_the_same_text_does_not_touch_the_file(engine, root):
    write(engine, "a\n")
    before = (root / "a.txt").stat()
    assert "unchanged" in write(engine, "a\n").llm_content
    assert (root / "a.txt").stat().st_ino == before.st_ino


@pytest.mark.parametrize("arguments", [{}, {"content": None}, {"content": "x", "append": True}])
def test_bad_arguments_leave_the_file_alone(engine, root, arguments):
    (root / "a.txt").write_text("kept")
    result = execute(engine, "file_write", path="a.txt", **arguments)
    assert "content" in result.error
    assert (root / "a.txt").read_text() == "kept"


def test_a_cut_read_cannot_be_written_back_without_force(engine, root):
    text = "".join(f"line {n}\n" for n in range(3000))
    (root / "a.txt").write_text(text)
    reply = execute(engine, "file_read", path="a.txt").llm_content
    assert "notice [toolgist: " in write(engine, reply).error
    assert (root / "a.txt").read_text() == text
    write(engine, reply, force=True)
    assert (root / "a.txt").read_text() == reply


@pytest.mark.parametrize("data", [b"a\rb\r\r\n", b"a\0b", b"\x1b[31mred\n"])
def test_what_a_read_cannot_show_is_not_lost_by_writing_it_back(engine, root, data):
    (root / "a.txt").write_bytes(data)
    reply = execute(engine, "file_read", path="a.txt").llm_content
    assert "`force`" in write(engine, reply).error
    assert (root / "a.txt").read_bytes() == data


def test_a_masked_read_cannot_be_written_back_even_where_the_file_names_the_mask(engine, root):
    (root / ".env").write_text(f"# shown as {MASK}\nDB_PASSWORD=made-up-42\n")
    reply = execute(engine, "file_read", path=".env").llm_content
    assert "mask" in write(engine, reply, ".env").error


@pytest.mark.parametrize(
    "last_call", [{"tool": "file_read"}, {"tool": "file_write", "content": "b"}]
)
def test_a_write_is_stale_after_another_programs_change(engine, root, last_call):
    path, arguments = root / "a.txt", dict(last_call)
    path.write_text("a")
    execute(engine, arguments.pop("tool"), path="a.txt", **arguments)
    status = path.stat()
    path.write_text("c")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert all("stale" in write(engine, "d").error for _ in range(2))
    assert path.read_text() == "c"
    assert write(engine, "d", force=True).status == "ok"


def test_reading_again_editing_or_touching_leaves_a_write_fresh(engine, root):
    write(engine, "a\n")
    with (root / "a.txt").open("a") as file:
        file.write("b\n")
    execute(engine, "file_read", path="a.txt", limit=1)
    execute(engine, "file_edit", path="a.txt", old_string="a", new_string="c")
    os.utime(root / "a.txt", (1, 1))
    assert write(engine, "d\n").status == "ok"


def test_a_binary_file_is_replaced_only_by_force(engine, root):
    (root / "a.txt").write_bytes(bytes(range(256)))
    assert "is a binary file" in write(engine, "x").error
    write(engine, "x", force=True)
    assert (root / "a.txt").read_text() == "x"


def test_nothing_is_written_or_read_outside_the_roots(engine, root):
    outside = root.with_name("root2")
    outside.mkdir()
    (outside / "x").write_text("private")
    (root / "out").symlink_to(outside)
    (root / "dangling").symlink_to(outside / "y")
    results = [
        write(engine, "x", "out/new.txt"),
        write(engine, "x", "dangling"),
        write(engine, "x", "new/../../root2/z", force=True),
        execute(engine, "file_edit", path="out/x", old_string="private", new_string="x"),
        execute(engine, "file_read", path="../root2/x"),
    ]
    assert all("outside the workspace roots" in result.error for result in results)
    assert [path.read_text() for path in outside.iterdir()] == ["private"]
    assert not (root / "new").exists()


def test_a_symlink_and_the_mode_survive(engine, root):
    (root / "real.sh").write_text("a")
    (root / "real.sh").chmod(0o2751)
    (root / "a.txt").symlink_to("real.sh")
    write(engine, "b")
    assert (root / "a.txt").is_symlink()
    assert (root / "real.sh").read_text() == "b"
    assert (root / "real.sh").stat().st_mode & 0o7777 == 0o2751


def test_a_read_only_file_needs_force_and_stays_read_only(engine, root):
    (root / "a.txt").write_text("a")
    (root / "a.txt").chmod(0o444)
    assert "read-only" in write(engine, "b").error
    write(engine, "b", force=True)
    assert ((root / "a.txt").read_text(), (root / "a.txt").stat().st_mode & 0o777) == ("b", 0o444)


def test_another_hard_link_keeps_its_text_and_the_model_is_told(engine, root):
    (root / "a.txt").write_text("a")
    os.link(root / "a.txt", root / "other")
    assert "hard links" in write(engine, "b").llm_content
    assert (root / "other").read_text() == "a"


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("folder", "is a folder"),
        ("fifo", "is a FIFO"),
        ("file/below", "Not a directory"),
        ("new/", "named as a folder"),
        ("new/" + "x" * 300, "too long"),
    ],
)
def test_what_cannot_be_a_file_is_a_clear_error(engine, root, path, said):
    (root / "folder").mkdir()
    (root / "file").touch()
    os.mkfifo(root / "fifo")
    assert said in write(engine, "x", path).error
    assert sorted(os.listdir(root)) == ["fifo", "file", "folder"]


def test_edits_from_many_threads_all_land(engine, root):
    write(engine, "".join(f"<{n}>\n" for n in range(24)))

    def edit(n):
        return execute(engine, "file_edit", path="a.txt", old_string=f"<{n}>", new_string=f"{n}")

    with ThreadPoolExecutor(8) as pool:
        assert {result.status for result in pool.map(edit, range(24))} == {"ok"}
    assert (root / "a.txt").read_text() == "".join(f"{n}\n" for n in range(24))


def test_writes_that_are_sent_together_run_in_order(daemon, root):
    calls = [("file_write", {"content": "0"})]
    calls += [("file_edit", {"old_string": str(n), "new_string": str(n + 1)}) for n in range(30)]
    sent = [
        daemon.send("executeTool", tool=tool, arguments={"path": "a", **more})
        for tool, more in calls
    ]
    assert {daemon.reply(request)["status"] for request in sent} == {"ok"}
    assert (root / "a").read_text() == "30"


def test_a_read_that_failed_leaves_a_write_stale(engine, root):
    execute(engine, "file_write", path="f", content="mine\n")
    (root / "f").write_text("mine\ntheirs\n")
    assert not execute(engine, "file_read", path="f", offset=9).success
    assert "stale" in execute(engine, "file_write", path="f", content="new\n").error


def test_a_file_uri_names_its_file_and_stays_inside_the_roots(engine, root):
    assert execute(engine, "file_write", path=(root / "a é").as_uri(), content="x").success
    outside = execute(engine, "file_write", path=(root.parent / "b").as_uri(), content="x")
    remote = execute(engine, "file_write", path=f"file://host{root}/c", content="x")
    assert "outside the workspace" in outside.error and "names no file" in remote.error
    assert [path.name for path in root.iterdir()] == ["a é"]


LONG = "".join(f"value_{n} = {n}\n" for n in range(120))


@pytest.mark.parametrize(
    "line",
    [
        "# ... rest of the file unchanged ...",
        "    // ... existing code ...",
        "/* rest of the code */",
        "<!-- other sections remain the same -->",
        "{/* … previous imports … */}",
        "# (unchanged)",
        "# ...",
        "[Rest of file omitted]",
        "... 118 more lines",
    ],
)
def test_a_placeholder_does_not_replace_the_text_it_stands_for(engine, root, line):
    (root / "a").write_text(LONG)
    content = f"value_0 = 5\n{line}\nvalue_119 = 119\n"
    assert line.strip() in execute(engine, "file_write", path="a", content=content).error
    assert (root / "a").read_text() == LONG
    assert execute(engine, "file_write", path="a", content=content, force=True).success


@pytest.mark.parametrize(
    "line", ["    ...", "# Existing users keep their plan.", "# Loading...", "f(...rest)"]
)
def test_a_line_that_only_resembles_a_placeholder_is_written(engine, root, line):
    (root / "a").write_text(LONG)
    assert execute(engine, "file_write", path="a", content=f"{line}\n").success
