"""The summaries of lists of paths."""

import string

import pytest

from tests.support import format_output
from toolgist.summarize.data.listing import listing_headline

TREE = {"src": ["main.rs", "lib.rs"], "src/gen": [f"t{n}.rs" for n in range(300)], "empty": []}


def ls(entry):
    def folder(path, names):
        inner = [other.rpartition("/")[2] for other in TREE if other.rpartition("/")[0] == path]
        entries = [entry("d", name) for name in inner] + [entry("-", name) for name in names]
        return "\n".join([f"./{path}:".replace("/:", ":"), *entries]) + "\n"

    return "\n".join(folder(path, names) for path, names in {"": [], **TREE}.items())


def test_the_headline_names_3_folders_and_10_files():
    paths = ["docs/", "src/", "src/deep/", "tests/", *(f"{letter}.rs" for letter in "abcdefghijk")]
    assert listing_headline(paths) == (
        "Listed 15 items (11 files, 4 directories). Directories: docs, src, tests, ..."
        " Files: a.rs, b.rs, c.rs, d.rs, e.rs, f.rs, g.rs, h.rs, i.rs, j.rs, ..."
    )


def test_the_headline_keeps_to_80_tokens():
    headline = listing_headline([f"{n}{'語' * 40}" + "/" * (n % 2) for n in range(30)])
    assert headline.startswith("Listed 30 items (15 files, 15 directories)")
    assert len(headline.encode()) <= 320


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("ls -R", ls(lambda _, name: name)),
        ("ls -lR", ls(lambda kind, name: f"{kind}rw-r--r-- 1 me us 12 Mar  3 10:00 {name}")),
        ("ls -goRh", ls(lambda kind, name: f"{kind}rw-r--r--@ 1 1.2K Mar  3  2024 {name}")),
    ],
)
def test_a_recursive_ls_is_counted_by_folder(engine, command, output):
    text = format_output(engine, output, command, max_chars=700).llm_content
    assert text.startswith("Listed 305 items (302 files, 3 directories)")
    assert "src/gen/ (300 files)" in text
    assert "src/ (302 files): lib.rs main.rs" in text


def test_a_tree_is_read_as_paths(engine):
    leaves = "".join(f"│   ├── file_{n}.c\n" for n in range(200))
    output = f".\n├── src\n{leaves}└── README\n\n1 directory, 201 files\n"
    text = format_output(engine, output, "tree").llm_content
    assert text.startswith("Listed 202 items (201 files, 1 directory)")


@pytest.mark.parametrize(
    ("command", "counts"),
    [("find . -type f", " (400 files, 0 directories)\n"), ("ls", "\n"), ("fd -t d", " (0 files, ")],
)
def test_files_are_told_from_folders_only_where_that_is_known(engine, command, counts):
    output = "".join(f"entry_{n}\n" for n in range(400))
    assert format_output(engine, output, command).llm_content.startswith(
        f"Listed 400 items{counts}"
    )


def test_a_large_folder_crowds_out_neither_a_small_one_nor_an_odd_file(engine):
    paths = [*(f"logs/{n}.log" for n in range(5000)), "logs/zcore.dump", "src/main.c"]
    text = format_output(engine, "\n".join(paths), tool="glob").llm_content
    assert "logs/ (5001 files)" in text
    assert "zcore.dump" in text
    assert "src/ (1 file)" in text


def test_a_repositorys_source_is_named_before_what_goes_with_it(engine):
    source = [f"shop/{name}_rules.py" for name in string.ascii_lowercase]
    aside = [
        f"{top}/{n % 9}/page_{n}.txt" for top in ("docs", "tests/fixtures") for n in range(400)
    ]
    text = format_output(
        engine, "\n".join(aside + source), "git ls-files", max_chars=900
    ).llm_content
    assert all(path.removeprefix("shop/") in text for path in source)
    assert "docs/ (400 files)" in text


def test_intent_names_a_path_at_any_depth(engine):
    paths = [f"a{n % 40}/b{n % 7}/file_{n}.py" for n in range(3000)] + ["a3/b3/c/invoice.py"]
    text = format_output(engine, "\n".join(paths), tool="glob", intent="invoices").llm_content
    assert "a3/b3/c/: invoice.py" in text


def test_a_long_listing_shows_the_odd_mode_and_every_name(engine):
    modes = {20: "-rw-------"}
    output = "".join(
        f"{modes.get(n, '-rw-r--r--')} 1 me staff {n + 100} Mar  3 10:00 exceptions_{n}.py\n"
        for n in range(45)
    )
    text = format_output(engine, "total 90\n" + output, "ls -la").llm_content
    assert "44 files are -rw-r--r-- me staff, but not:\n  -rw------- me staff exceptions_20" in text
    assert all(f"exceptions_{n}.py" in text for n in range(45))


def test_what_another_program_printed_is_not_taken_for_folders(engine):
    notices = "".join(f"npm notice 1.{n}kB build/f{n}.js\n" for n in range(10))
    paths = "".join(f"package/src/file_{n}.ts\n" for n in range(200))
    text = format_output(engine, notices + paths, "find . | sort | head -300").llm_content
    assert text.startswith("Listed 200 items")


@pytest.mark.parametrize(
    ("command", "is_ranked"),
    [
        ("ls -t src/*/*", True),
        ("cd src && ls -1 -Sr */*", True),
        ("ls --sort=time src/*/*", True),
        ("find src -type f | xargs ls -t | head -400", True),
        ("find src -type f | sort -V", True),
        ("rg --files --sortr modified", True),
        ("ls --color=auto src/*/*", False),
        ("find src -type f | sort -u", False),
        ("rg --files --sort path", False),
    ],
)
def test_a_listing_keeps_an_order_that_was_asked_for(engine, command, is_ranked):
    paths = [f"src/area{n % 7}/file_{n * 37 % 400}.py\n" for n in range(400)]
    text = format_output(engine, "".join(paths), command).llm_content
    assert ("".join(paths[:5]) in text and "".join(paths[-5:]) in text) == is_ranked
