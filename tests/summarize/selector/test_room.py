"""Room goes to what is new, and each count and label is true, whatever the language."""

import inspect
import re

import pytest

from tests.summarize.runs import name_of
from tests.support import format_output


def text_for(engine, output, command="./run", exit_code=1, **params):
    return format_output(engine, output, command, exit_code=exit_code, **params).llm_content


@pytest.mark.parametrize("exit_code", [0, 1])
@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("import.sql:{n}: AVISO: la tabla «{name}» ya existe", "import.sql:9: FALLO: sin espacio"),
        ("ファイル {name} を更新しました", "ファイル {name} を開けません: 権限がありません"),
        ("Prüfung {name} dauerte {n} ms", "Prüfung {name} dauerte 912345 ms"),
    ],
)
def test_the_odd_line_is_found_at_any_exit_code(engine, usual, odd, exit_code):
    lines = [usual.format(n=100 + n, name=name_of(n)) for n in range(600)]
    lines[317] = odd.format(name="zz")
    text = text_for(engine, "\n".join(lines), exit_code=exit_code)
    assert lines[317] in text and lines[0] in text


def test_like_lines_do_not_fill_the_room_beside_an_answer(engine):
    names = [f"site/{name_of(n)}/index.html\n" for n in range(2000)]
    names[900] = "tar: site/x: stat 不能: そのようなファイルはありません\n"
    text = text_for(engine, "".join(names), "tar -cvf a.tar site", 2, max_chars=3000)
    assert names[900] in text and "[1999 lines have `" in text and len(text) < 1000


def test_like_lines_fill_the_room_where_they_are_all_there_is(engine):
    names = "".join(f"package {name_of(n)} is installed\n" for n in range(2000))
    assert len(text_for(engine, names, exit_code=0, max_chars=3000)) > 2800


def test_the_odd_line_of_a_loop_is_found_amid_prose(engine):
    prose = inspect.getdoc(re) + "\n"
    loop = [f"Knoten db-{n}: Replikation aktiv\n" for n in range(50)]
    loop[23] = "Knoten db-23: Replikation unterbrochen\n"
    text = text_for(engine, prose + "".join(loop) + prose, exit_code=0)
    assert loop[23] in text and loop[0] in text


@pytest.mark.parametrize("exit_code", [0, 1])
def test_lone_labels_do_not_fill_the_room_between_gaps(engine, exit_code):
    turns = [f"t/{name_of(n)}.t ..\n1..2\nok 1 - loads\nok 2 - runs\nok\n" for n in range(90)]
    turns[40] = "t/db.t .. skipped: no database\n"
    text = text_for(engine, "".join(turns), "prove -v", exit_code)
    assert turns[40] in text and text.count("[…") < 8


def test_a_label_is_known_above_blank_lines(engine):
    turn = "Prüfer 3.1\nDatei: {}.db\n\n\nSeiten gelesen\nIndex gelesen\nkeine Schäden\n"
    turns = [turn.format(name_of(n)) for n in range(60)]
    turns[33] = turn.format("kunden").replace("keine Schäden", "Verweis ins Leere!")
    text = text_for(engine, "".join(turns), exit_code=0)
    assert re.search(r"Datei: kunden.db\n(?:(?!Datei).*\n)*Verweis ins Leere!", text)


def test_one_message_at_many_places_is_the_message_once_and_the_places(engine):
    places = [(f"src/{name_of(n)}.ts", n + 1) for n in range(58)]
    output = "".join(f"{path}({n},5): error TS2304: Cannot find name 'x'.\n" for path, n in places)
    text = text_for(engine, output, "tsc")
    assert text.count("Cannot find name") == 1 and "[58 times" in text
    assert all(f"{path[4:]}:{n}" in text for path, n in places[1:])


def test_errors_that_differ_in_a_word_are_not_counted_as_the_same(engine):
    codes = ["EAGAIN"] * 60 + ["ENOSPC", "EACCES", "EROFS"]
    text = text_for(engine, "".join(f'db.go:12: error: write failed: "{code}"\n' for code in codes))
    assert "[60 times]" in text and all(code in text for code in codes)


def test_diagnostics_that_explain_themselves_differently_are_each_shown(engine):
    output = "".join(
        f"error[E0308]: mismatched types\n --> src/a.rs:{n}:5\n  |\n{n} |     x\n"
        f"  |     ^ expected `u8`, found `{'bool' if n == 30 else 'str'}`\n\n"
        for n in range(1, 41)
    )
    text = text_for(engine, output, "cargo build")
    assert "found `bool`" in text and "[39 times" in text


def test_a_compilers_counts_are_of_the_places_that_it_printed(engine):
    headers = [f"/usr/include/c++/12/{name}" for name in ("variant", "bits/a.h", "bits/b.h")]
    errors = [
        f"{path}:{n}:7: error: no {name_of(n)} here\n" for path in headers for n in range(1, 16)
    ]
    output = "".join(["main.cpp:12:20:   required from here\n", *errors, errors[0]])
    result = format_output(engine, output, "g++ main.cpp", exit_code=1)
    assert result.message.content == "45 errors in 3 files, not counting repeats"
    assert "main.cpp:12:20:" in result.llm_content and "main.cpp (" not in result.llm_content


def test_a_template_error_is_not_given_the_place_of_the_next_one(engine):
    output = (
        "a.cpp:3:1:   required from here\n"
        + "/usr/include/c++/12/a.h:1:1:   required from 'f'\n" * 5
        + "/usr/include/c++/12/a.h:5:1: error: first\na.cpp:9:1:   required from here\n"
        "/usr/include/c++/12/b.h:5:1: error: second\n"
    )
    findings = format_output(engine, output, "g++ a.cpp", exit_code=1).metadata.findings
    assert [(found.message, found.line) for found in findings] == [("first", 3), ("second", 9)]


@pytest.mark.parametrize(
    "line",
    [
        "    |  error info when an error occurs",
        'openat(AT_FDCWD, "/etc/ld.so.preload", O_RDONLY) = -1 ENOENT (No such file or directory)',
        "error handling is left to the caller",
    ],
)
def test_a_harmless_word_is_not_the_headline_of_a_success(engine, line):
    page = "".join(f"The method {name_of(n)} returns a value.\n" for n in range(200))
    result = format_output(engine, f"{page}{line}\n{page}", "./show", exit_code=0)
    assert result.message.content == "401 lines"


def seeds(failing):
    passed = "".join(f"test_a.py::test_{n} PASSED [ 50%]\n" for n in range(5))
    failure = (
        "=== FAILURES ===\n____ test_order ____\nE   assert [] == [1]\n"
        "test_a.py:5: AssertionError\n"
        "=== short test summary info ===\nFAILED test_a.py::test_order - assert\n"
    )
    return "".join(
        f"seed {seed}\n=== test session starts ===\n{passed}"
        + (f"{failure}=== 1 failed, " if seed in failing else "=== ")
        + "5 passed in 0.10s ===\n"
        for seed in range(3, 31)
    )


@pytest.mark.parametrize(
    "command", ['for i in $(seq 3 30); do echo "seed $i"; pytest -v; done', "./seeds.sh"]
)
def test_a_loop_shows_the_labels_of_its_failures_and_counts_a_test_once(engine, command):
    text_for(engine, seeds({5}), command)
    text = text_for(engine, seeds({7, 19, 26}), command)
    assert re.findall(r"(?m)^seed (\d+)", text) == ["7", "19", "26"]
    assert "3 failed, 140 passed in 28 runs; since the last run: 1 still failing\n" in text


@pytest.mark.parametrize("indent", ["", "        1    0.000    0.000 "])
@pytest.mark.parametrize(
    "opening", ['Traceback (most recent call last):\n  File "<frozen runpy>", line 9, in run\n', ""]
)
def test_an_error_takes_no_place_from_the_table_above_it(engine, indent, opening):
    table = "".join(f"{indent}{name_of(n)}.py:{n + 1}(call)\n" for n in range(200))
    table += f"{indent}errors.py:7(InvalidError)\n"
    trace = f"{opening}ValueError: no rows\n"
    result = format_output(engine, table + trace, "python -m cProfile a.py", exit_code=1)
    assert result.message.content == "ValueError: no rows"


def test_the_odd_turns_of_a_long_loop_are_shown_under_their_labels(engine):
    turn = "".join(f"Tabelle {name_of(n)} geprüft\n" for n in range(6))
    output = "".join(
        f"== db{n}\n{turn}" + ("Abbruch: Index beschädigt\n" if n == 17 else "") + turn
        for n in range(40)
    )
    text = text_for(engine, output, 'for n in $(seq 0 39); do echo "== db$n"; ./check; done', 0)
    assert re.search(r"== db17\n(?:(?!==).*\n)*Abbruch: Index beschädigt", text)


def test_a_run_is_not_compared_with_the_errors_of_a_log_beside_it(engine):
    log = "".join(f"2030-01-02 03:04:05 ERROR {name_of(n)} is down\n" for n in range(5))
    log += "2030-01-02 03:04:06 INFO served\n" * 200
    output = "".join(f"uploaded {name_of(n)}\n" for n in range(300)) + f"---\n{log}"
    texts = [text_for(engine, output, "./deploy; echo ---; cat app.log", 0) for _ in range(2)]
    assert "since the last run" not in texts[1]


def test_the_exception_that_ended_the_program_is_the_headline(engine):
    caught = "java.lang.ArithmeticException: / by zero\n\tat M.d(M.java:4)\n"
    work = "".join(f"Lote {n} procesado\n" for n in range(9))
    fatal = (
        'Exception in thread "main" java.lang.IllegalStateException: no\n\tat M.main(M.java:9)\n'
    )
    result = format_output(engine, caught + work + fatal, "java M", exit_code=1)
    assert "IllegalStateException" in result.message.content


def test_a_person_is_told_the_odd_line_of_a_failure_in_any_language(engine):
    steps = [f"Schritt {n}: kopiere teil{n}\n" for n in range(300)]
    steps[140] += "cp: Datei oder Verzeichnis nicht gefunden\n"
    result = format_output(engine, "".join(steps), "./kopiere", exit_code=3)
    assert "nicht gefunden" in result.inline and steps[140] in result.llm_content
