"""The cost of large edits."""

import random

from tests.benchmarks.harness import fresh_daemon, peak_megabytes, ratio, run, scratch

SIZE = 5_000_000


def measure():
    source = random.Random(0)
    rows = (",".join(str(source.randrange(10**4)) for _ in range(8)) for _ in range(SIZE // 39))
    data = "\n".join(rows).encode()
    with scratch() as root, fresh_daemon(root) as daemon:

        def edit(content):
            (root / "a.csv").write_bytes(content)
            arguments = {"path": "a.csv", "old_string": ",", "new_string": ";", "replace_all": True}
            assert daemon.tool("file_edit", **arguments)["status"] == "ok"

        def sed_and_diff():
            (root / "b.csv").write_bytes(data)
            run("sh", "-c", "sed 's/,/;/g' b.csv | diff -u b.csv -", cwd=root)

        edit(b"a,b\n")
        before = peak_megabytes(daemon)
        what = "replace_all of every comma in a 5 MB CSV"
        yield f"{what} / sed and diff", ratio(lambda: edit(data), sed_and_diff, 3), ""
        yield f"{what}: memory / its size", (peak_megabytes(daemon) - before) * 1e6 / len(data), ""
