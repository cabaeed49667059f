import pytest

from tests.support import format_output
from toolgist.present import places
from toolgist.present.places import Sources
from toolgist.store.output import Output
from toolgist.store.record import Details, Record

FILES = ["a.c", "api/a.c", "api/src/one.go", "api/src/two.go", "web/src/two.go", "out/one.go"]


@pytest.fixture(autouse=True)
def _tree(root):
    for name in FILES:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    (root / ".gitignore").write_text("out/\n")


def find(root, path, command="make", cwd="", output=""):
    details = Details(cwd=str(root / cwd))
    record = Record(id="", tool="bash", status="ok", started_at=0, command=command, details=details)
    source = Sources.of(record, [root], Output.of_bytes(output.encode())).find(path, 10**6)
    return source and source.relative_to(root).as_posix()


@pytest.mark.parametrize(
    ("path", "command", "cwd", "expected"),
    [
        ("a.c", "make", "", "a.c"),
        ("a.c", "make", "api", "api/a.c"),
        ("a.c", "cd 'api' && make", "", "api/a.c"),
        ("a.c", "cd $X && make", "", "a.c"),
        ("a.c", "make -C api", "", "api/a.c"),
        ("a.c", "make -sC ..", "api", "a.c"),
        ("a.c", "make -C..", "api", "a.c"),
        ("a.c", "make --directory=../api all", "web", "api/a.c"),
        ("src/two.go", "cd api && make -C .. -C web", "", "web/src/two.go"),
        ("src/two.go", "go -C web vet ./...", "", "web/src/two.go"),
        ("src/two.go", "make -s -C api && make -s -C web", "", None),
        ("a.c", "grep -C api a", "", "a.c"),
        ("one.go", "make", "", "api/src/one.go"),
        ("..\\src\\one.go", "make", "", "api/src/one.go"),
        ("rc/one.go", "make", "", None),
        ("src/two.go", "make", "", None),
        ("two.go", "make", "web", "web/src/two.go"),
        ("/src/one.go", "make", "", None),
        ("api", "make", "", None),
        ("a\0.c", "make", "", None),
    ],
)
def test_a_path_is_found_only_where_it_is_unambiguous(root, path, command, cwd, expected):
    assert find(root, path, command, cwd) == expected


def test_a_tree_too_large_to_walk_is_not_guessed_at(root, monkeypatch):
    monkeypatch.setattr(places, "_MAX_ENTRIES", 7)
    assert (find(root, "one.go"), find(root, "api/a.c")) == (None, "api/a.c")


@pytest.mark.parametrize(
    ("announced", "expected"),
    [
        (["make: Entering api"], "api/src/two.go"),
        (["make[1]: Entering api", "make[1]: Leaving api"], None),
        (
            ["make[1]: Entering api", "make[1]: Leaving api", "make[1]: Entering web"],
            "web/src/two.go",
        ),
        (["make: Entering api", "make[1]: Entering web", "make[1]: Leaving web"], "api/src/two.go"),
        (["make[1]: Entering api", "make[1]: Entering web"], None),
        (["make[1]: Entering api", "make[1]: Entering out"], "api/src/two.go"),
        (["ninja: Entering api", "ninja: Entering web"], "web/src/two.go"),
    ],
)
def test_a_path_starts_in_the_folder_that_a_build_has_entered(root, announced, expected):
    lines = [
        f"{said} directory '{root / name}'" for said, name in (a.rsplit(" ", 1) for a in announced)
    ]
    padding = "compiling\n" * 26_213  # The first of them straddles two blocks.
    assert find(root, "src/two.go", output=padding + "\r\n".join([*lines, ""])) == expected


@pytest.mark.parametrize(
    ("entering", "leaving"),
    [
        (": Verzeichnis „%s“ wird betreten", ": Verzeichnis „%s“ wird verlassen"),
        ("\xa0: on entre dans «\xa0%s\xa0»", "\xa0: on quitte «\xa0%s\xa0»"),
        (": ディレクトリ '%s' に入ります", ": ディレクトリ '%s' から出ます"),
        (": 进入目录“%s”", ": 离开目录“%s”"),
        (": входимо до каталогу «%s»", ': Залишаю каталог "%s"'),
    ],
)
def test_a_translated_make_is_followed_too(root, entering, leaving):
    def found(*said):
        lines = [f"make[1]{words % name}\n" for words, name in said]
        return find(root, "a.c", output="".join(lines))

    enter, leave = (entering, root / "api"), (leaving, root / "api")
    assert found(enter) == found(enter, enter, leave) == found(enter, leave, enter) == "api/a.c"
    assert found(enter, leave) == found((entering, "api")) == "a.c"
    assert found((": Nothing to be done for '%s'.", root / "api")) == "a.c"


GCC = "    1 |         return nothing;\n      |                ^~~~~~~\n"


@pytest.mark.parametrize(
    ("source", "command", "report", "rest"),
    [
        ("\treturn nothing;", "make", f"a.c:1:16: error: no\n{GCC}", "nothing;"),
        ("\treturn nothing;", "make", f"a.c:1:9: error: no\n{GCC}", "nothing;"),
        (
            "\treturn nothing;",
            "make",
            "a.c:1:9: error: no\n  return nothing;\n         ^\n",
            "nothing;",
        ),
        ("\treturn nothing;", "gcc a.c", "a.c:1:16: error: no\n", "nothing;"),
        ("\treturn nothing;", "clang a.c", "a.c:1:9: error: no\n", "nothing;"),
        (
            "\tf() // x",
            "make",
            "a.c:1:12: error: no\n 1 |         f() // x\n   |            ^\n",
            " // x",
        ),
        ('f("語é", b);', "gcc a.c", "a.c:1:10: error: no\n", "b);"),
        ('\tf("語é", b)', "go build", "./a.go:1:13: undefined: b\n", "b)"),
        ("\treturn nothing", "tsc", "a.ts(1,9): error TS2304: No name.\n", "nothing"),
    ],
)
def test_a_findings_column_is_in_code_points(engine, root, source, command, report, rest):
    for name in ("a.c", "a.go", "a.ts"):
        (root / name).write_bytes(f"\ufeff{source}\r\n".encode())
    (finding,) = format_output(engine, report, command, exit_code=1).metadata.findings
    assert source[finding.column - 1 :] == rest
