"""Tables of any program."""

import re

import pytest

from tests.support import format_output

ODD = {37: "Pending", 60: "CrashLoopBackOff", 81: "Evicted"}


@pytest.mark.parametrize(
    ("command", "row"),
    [
        ("kubectl get pods", "{:<16}{:<20}{:<10}{}"),
        ("cat pods.csv", "{},{},{},{}"),
        ("./report", "{}\t{}\t{}\t{}"),
        ("psql -c 'table pods'", " {} | {} | {} | {}"),
    ],
)
def test_the_header_the_odd_and_extreme_rows_and_a_count_of_the_usual(engine, command, row):
    lines = [row.format("NAME", "STATUS", "MEMORY", "AGE")]
    for n in range(120):
        memory = "2Gi" if n == 50 else f"{100 + n * 7 % 90}Mi"
        lines.append(row.format(f"web-{n}", ODD.get(n, "Running"), memory, "3d"))
    text = format_output(engine, "\n".join(lines) + "\n", command).llm_content
    assert text.startswith("A table of 120 rows\nSTATUS: Running ×117, Pending ×1, ")
    assert all(f"\n{lines[at]}\n" in text for at in (0, 38, 51, 61, 82))


def test_counts_a_little_over_budget_are_nearly_all_shown(engine):
    output = "".join(f"{n * 37 % 900:7} src/package/errors_{n}.py\n" for n in range(66))
    result = format_output(engine, output, "wc -l src/package/*")
    assert result.message.content == "A table of 66 rows"
    assert result.llm_content.count(".py\n") > 55


def test_a_profile_keeps_its_totals_and_its_top(engine):
    rows = [f"{n % 9 + 1:9}{(300 - n) / 1000:9.3f} mod{n}.py:1(error)\n" for n in range(300)]
    output = "  900 function calls\n\n   ncalls  cumtime filename:lineno(function)\n" + "".join(
        rows
    )
    text = format_output(engine, output, "python -m cProfile x.py").llm_content
    assert text.startswith("A table of 300 rows\n")
    assert "\n  900 function calls\n" in text
    assert "".join(rows[:15]) in text


def test_a_table_is_found_below_what_the_program_printed(engine):
    rows = [f"{1:9}{(300 - n) / 1000:9.3f}{0:9.3f} m{n}.py:1(DecodeError)\n" for n in range(300)]
    header = "   ncalls  cumtime  percall filename:lineno(function)\n"
    output = "Loading the next batch of files...\n" * 25 + header + "".join(rows)
    text = format_output(engine, output, "python -m cProfile x.py").llm_content
    assert header + "".join(rows[:15]) in text


@pytest.mark.parametrize("line", ["{0} u{0} is {1}\n", "user u{0} has {0} points and is {1}\n"])
def test_one_other_word_among_like_lines_is_kept(engine, line):
    output = "".join(line.format(n, "banned" if n == 161 else "active") for n in range(400))
    assert line.format(161, "banned") in format_output(engine, output, "./users").llm_content


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "64 bytes from 127.0.0.1: icmp_seq={n} ttl=64 time={x} ms"),
        ("", "{n} loss {x} lr 0.001"),
        ("", "     40 {x:7}     900 src/a{n}.js"),
        ("NAME      MEMORY           STATE\n", "web-{n:<5} {x:>6}MiB / 2GiB   up"),
    ],
)
def test_an_extreme_number_is_kept_wherever_in_a_row_it_stands(engine, header, row):
    lines = [row.format(n=n, x=1990 if n == 150 else 40 + n * 7 % 50) for n in range(300)]
    assert lines[150] in format_output(engine, header + "\n".join(lines), "./report").llm_content


def test_prose_with_commas_is_no_table(engine):
    output = "First we build, then we test\n" * 200
    assert format_output(engine, output, "./tell").metadata.summarizer != "table"


def test_an_index_without_a_name_shifts_no_column(engine):
    rows = [f"{n:<3} {n:4}  {'DE' if n % 3 else 'FR':>7}  {2 + n % 2:3}\n" for n in range(300)]
    text = format_output(engine, "      id  country  qty\n" + "".join(rows), "./frame").llm_content
    assert text.startswith("A table of 300 rows\ncountry: DE ×200, FR ×100\nqty: 2 ×150, 3 ×150\n")


def test_rows_with_empty_cells_are_counted_and_shown(engine):
    row = "{:<12}{:<10}{:<14}{:<11}{}\n".format
    rows = [row(f"data-{n}", "Bound", f"pvc-{n:05}", "10Gi", "3d") for n in range(70)]
    for n in (20, 30, 40):
        rows[n] = row(f"data-{n}", "Pending", "", "", "3d")
    output = row("NAME", "STATUS", "VOLUME", "CAPACITY", "AGE") + "".join(rows)
    text = format_output(engine, output, "kubectl get pvc").llm_content
    assert text.startswith("A table of 70 rows\nSTATUS: Bound ×67, Pending ×3\n")
    assert all(rows[n] in text for n in (20, 30, 40))


@pytest.mark.parametrize(
    ("between", "headline"),
    [
        ("id,name,qty\n", "A table of 600 rows"),
        ("key,title,price\n", "A table in 602 lines"),
        ("7,short\n", "A table in 602 lines"),
    ],
)
def test_rows_are_counted_only_where_each_line_is_understood(engine, between, headline):
    rows = "".join(f"{n},item {n},{n % 50}\n" for n in range(300))
    result = format_output(engine, f"id,name,qty\n{rows}{between}{rows}", "cat a.csv b.csv")
    assert result.message.content == headline


def test_small_tables_in_a_loop_are_not_one_table(engine):
    turn = "== disk {} ==\nID  NAME         RAW\n 5  Reallocated  {}\n 9  Hours        {}\n"
    turn += "12  Starts       40\n97  Pending      0\n"
    output = "".join(turn.format(n, 812 * (n == 21), 20_000 + n * 7) for n in range(40))
    text = format_output(engine, output, "./disks").llm_content
    assert text.startswith("240 lines\n")
    assert re.search(r"== disk 21 ==\n(?:(?!==).*\n)* 5  Reallocated  812\n", text)
