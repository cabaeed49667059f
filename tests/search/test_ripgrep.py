"""How ripgrep is run, and that it changes nothing but the speed."""

import contextlib
import shutil
import sys
import threading

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from tests.search.workspace import grep, write
from tests.support import is_running, make_engine, wait_until
from toolgist.core.cancellation import Cancellation
from toolgist.search.finder import Finder
from toolgist.search.query import Query
from toolgist.search.scope import Scope
from toolgist.text.patterns import PatternError
from toolgist_protocol import ExecuteToolParams

needs_ripgrep = pytest.mark.skipif(not shutil.which("rg"), reason="ripgrep is not on PATH")

PIECES = r"a b é É _ . \w \W \s \S \d \b ^ $ | * + ? [ab] [^a] [é-ü] (a|é) \. - {2} \r \n"
LINES = ["", "a", "ab", "a b", "é", "aé", "é a", "Éa_", "a.b", "a\rb", "1 ü", "a-é-b", " ", "aa"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    for codec in ("utf-8", "cp1252", "utf-16"):
        for index, line in enumerate(LINES):
            text = f"{line}\r\n" if codec == "utf-16" or index % 2 else f"{line}\n#\n{line}"
            write(folder, {f"{codec}-{index}": text.encode(codec)})
    return folder


@needs_ripgrep
@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=4).map("".join),
    st.booleans(),
    st.booleans(),
)
@example("^$", False, False)
@example(r"a\n", False, True)
@example(r"b\s#.a", False, True)
def test_both_engines_find_the_same_lines(saved, pattern, ignore_case, multiline):
    def found(program):
        with contextlib.closing(Finder(query, program, {}, lambda: None)) as finder:
            paths = finder.candidates(Scope(path=saved))
            return {path: lines for path in paths if (lines := b"".join(finder.lines(path)))}

    try:
        query = Query(pattern, ignore_case=ignore_case, multiline=multiline)
    except PatternError:
        assume(False)
    assert found("rg") == found(None)


@needs_ripgrep
def test_the_users_ripgrep_config_is_ignored(root, state, monkeypatch):
    write(root, {"a": "x\nx\n", "../config": "--max-count=1\n"})
    monkeypatch.setenv("RIPGREP_CONFIG_PATH", str(root.parent / "config"))
    with contextlib.closing(make_engine(root, state)) as engine:
        assert grep(engine, "x") == ["a:1:x", "a:2:x"]


@pytest.mark.parametrize("script", [None, "#!/bin/sh\necho unknown flag; exit 2", "#!/bin/sh\n"])
def test_a_ripgrep_that_does_not_work_is_reported_and_done_without(root, state, caplog, script):
    write(root, {"a": "x\n"})
    program = root.parent / "rg"
    if script:
        program.write_text(script)
        program.chmod(0o755)
    with contextlib.closing(make_engine(root, state, rgPath=str(program))) as engine:
        assert grep(engine, "x") == ["a:1:x"]
    assert "rgPath" in caplog.text


def test_a_workspaces_own_programs_are_never_run(root, state, monkeypatch):
    write(root, {"a.log": "x\n", ".gitignore": "*.log", ".git/index": ""})
    for name in ("rg", "git"):
        (root / name).write_text(f"#!/bin/sh\n: > '{root}/ran'")
        (root / name).chmod(0o755)
    monkeypatch.chdir(root)
    monkeypatch.setenv("PATH", ".:")
    with contextlib.closing(make_engine(root, state)) as engine:
        assert grep(engine, "^x") == []
    assert not (root / "ran").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="its ripgrep is a shell script")
def test_cancelling_stops_ripgrep(root, state):
    program, pid = root.parent / "rg", root.parent / "pid"
    program.write_text(f"#!/bin/sh\necho $$ > '{pid}.new'; mv '{pid}.new' '{pid}'; exec sleep 99")
    program.chmod(0o755)
    cancellation = Cancellation()
    threading.Thread(target=lambda: wait_until(pid.exists) and cancellation.cancel()).start()
    with contextlib.closing(make_engine(root, state, rgPath=str(program))) as engine:
        params = ExecuteToolParams(tool="grep", arguments={"pattern": "x"})
        assert engine.execute(params, cancellation).status == "cancelled"
    assert not is_running(int(pid.read_text()))
