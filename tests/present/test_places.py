import pytest

from toolgist.present import places
from toolgist.present.places import Sources, source_folders
from toolgist.store.record import Details, Record

FILES = ["a.c", "api/a.c", "api/src/one.go", "api/src/two.go", "web/src/two.go", "out/one.go"]


@pytest.fixture(autouse=True)
def _tree(root):
    for name in FILES:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    (root / ".gitignore").write_text("out/\n")


def find(root, path, command="make", cwd=""):
    details = Details(cwd=str(root / cwd))
    record = Record(id="", tool="bash", status="ok", started_at=0, command=command, details=details)
    source = Sources(source_folders(record, [root])).find(path)
    return source and source.relative_to(root).as_posix()


@pytest.mark.parametrize(
    ("path", "command", "cwd", "expected"),
    [
        ("a.c", "make", "", "a.c"),
        ("a.c", "make", "api", "api/a.c"),
        ("a.c", "cd 'api' && make", "", "api/a.c"),
        ("a.c", "cd $X && make", "", "a.c"),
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
