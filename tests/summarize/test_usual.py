"""The odd one out is found by shape alone, whatever the language and the exit code."""

import random
import re

import pytest

from tests.summarize.runs import name_of
from tests.support import format_output
from toolgist.core.summary import Row
from toolgist.summarize.usual import Usual
from toolgist.summarize.usual.column import Column, amount
from toolgist.summarize.usual.forms import find_forms
from toolgist.text.patterns import compile_pattern


def shown(lines, pieces=8):
    """The texts of the best few pieces of evidence."""
    best = [*Usual(lines).evidence(lambda index: Row(lines[index], index))][:pieces]
    return [[row.text for row in piece.rows] for piece in best]


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("HINWEIS: Index »{name}« existiert nicht", "FEHLER: Index »{name}« existiert nicht"),
        ("compte {name} {name} est actif", "compte {name} {name} est bloqué"),
        ("用户{n}登录成功", "用户{n}登录失败"),
        ("ผู้ใช้{n}เข้าสู่ระบบสำเร็จ", "ผู้ใช้{n}เข้าสู่ระบบล้มเหลว"),
        ("файл {name}.txt скопирован", "файл {name}.txt пропущен"),
        ("{name}/{name}.html", "tar: {name}.html: stat 不能"),
        ("{name}.py:0", "{name}.py:3"),
        ("GET /a/{n} 200 {small} ms", "GET /a/{n} 502 {small} ms"),
        ("{name} dauerte {small},5 ms", "{name} dauerte 4,1 s"),
        ("処理{n}：所要時間{small}ミリ秒", "処理{n}：所要時間9000ミリ秒"),
        ("{name}: Region eu-west-1, Kernel 6.1.0", "{name}: Region eu-west-1, Kernel 5.10.0"),
        ("{name} cubre {high}%", "{name} cubre 12%"),
        ("saldo {name} {small}.50", "saldo {name} -3.50"),
    ],
)
@pytest.mark.parametrize("count", [300, 20_000])
def test_one_line_among_like_lines(usual, odd, count):
    lines = [
        (odd if n == 137 else usual).format(
            n=n % 5000, name=name_of(n), small=10 + n % 17, high=85 + n % 15
        )
        for n in range(count)
    ]
    found = Usual(lines)
    assert found.is_repetitive
    assert list(found.odd) == [137]
    assert found.is_routine(136)


def test_the_usual_is_shown_once_with_a_count_that_grep_would_give():
    lines = [f"kopiere {name_of(n)}.txt" for n in range(50)] + ["fertig"] * 20
    assert shown(lines) == [["kopiere g.txt", "[50 lines have `kopiere`]"], ["fertig", "[×20]"]]


def test_lines_that_were_not_sampled_are_sorted_and_counted_too():
    forms = ["kopiere {}.txt"] * 4 + ["lösche {} aus dem Archiv", "kopiere  {}.txt", ""]
    lines = [forms[n % 7].format(name_of(n)) for n in range(21_000)]
    lines[6::700] = [f"Platte {n} ist voll!" for n in range(30)]
    found = Usual(lines)
    assert [len(each.lines) for each in found.templates] == [15_000, 3000, 30]
    assert [lines[4], "[3000 lines have `aus dem Archiv`]"] in shown(lines, 20)
    assert 6 in found.odd


def test_a_small_group_comes_whole_under_its_title():
    lines = ["Vorgemerkt:", *(f"\tgeändert: {name_of(n)}.py" for n in range(116))]
    lines += ["", "Konflikte:", *(f"\tvon beiden geändert: {name_of(n)}.c" for n in range(5))]
    lines += ["", "Unversioniert:", *(f"\t{name_of(n)}.tmp" for n in range(100))]
    for index in range(119, 124):
        assert ["Konflikte:", lines[index]] in shown(lines, 12)


def test_a_common_line_is_odd_alone_among_others():
    hosts = [name_of(n) for n in range(30)]
    lines = [f"{state}: [{host}]" for state in ("geändert", "gleich", "gleich") for host in hosts]
    lines[70] = "geändert: [db]"
    assert list(Usual(lines).odd) == [70]


def turns(changed):
    lines = []
    for n in range(40):
        lines += [
            f"== {name_of(n)} ==",
            *changed.get(n, ["hole Daten", "prüfe Summe", "gesichert"]),
        ]
    return lines


def test_an_odd_line_stands_under_the_label_of_its_turn():
    lines = turns({17: ["hole Daten", "Summe weicht ab!", "gesichert"]})
    assert shown(lines)[0] == [f"== {name_of(17)} ==", "Summe weicht ab!"]


def test_the_usual_turn_is_one_passage():
    assert shown(turns({})) == [["== g ==", "hole Daten", "prüfe Summe", "gesichert"]]


def test_a_block_that_lacks_a_line_is_shown():
    odd = Usual(lines := turns({17: ["hole Daten", "prüfe Summe"]})).odd
    assert [lines[index] for index in odd] == [f"== {name_of(17)} ==", "hole Daten", "prüfe Summe"]


def test_what_follows_a_loop_is_not_put_under_its_last_label():
    lines = [*turns({}), "40 Rechner bearbeitet"]
    assert Usual(lines).titles(len(lines) - 1) == []


def test_a_label_in_other_words_ends_the_turn_before_it():
    lines = turns({17: ["hole Daten", "Summe weicht ab!", "gesichert"]})
    lines[68] = "== Ersatz (alt) für db =="
    assert Usual(lines).titles(70) == [68]


def test_prose_has_no_habits():
    words = [name_of(n * n % 997) for n in range(3000)]
    assert not Usual([" ".join(words[n : n + 7 + n % 5]) for n in range(0, 2900, 12)]).is_repetitive


@pytest.mark.parametrize(
    ("text", "value"),
    [("1,234", 1234), ("1,5", 1.5), ("2K", 2048), ("3ms", 0.003), ("-4%", -4), ("v1", None)],
)
def test_amounts(text, value):
    assert amount(text) == value


def test_an_even_spread_has_no_odd_values():
    assert Column(str(n * 37 % 900) for n in range(500)).odd == {}


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("2026-03-04 10:00:00 INFO served /item/{n}", "2026-03-04 10:00:00 WARN pool is low"),
        ("Zeile {n} von {name} übernommen", "Zeile {n}: Betrag fehlt, übersprungen"),
        ("第{n}行已导入", "第{n}行金额为空"),
        ("batch {n} took 12 ms", "batch {n} took 91200 ms"),
        ("{name} is ready after 12 ms", "job is draining after 12 ms"),
        ("{name} is ready after 12 ms", "job is ready after 7400 ms"),
        ("{name} served 9500 calls", "job served 3 calls"),
        ('{{"name": "{name}", "on": "v2.4.1"}}', '{{"name": "job", "on": "v1.9.0"}}'),
    ],
)
def test_one_line_in_an_output_too_large_to_read_whole(engine, usual, odd):
    lines = [usual.format(n=n, name=name_of(n)) for n in range(100_000)]
    lines[61_803] = odd.format(n=61_803)
    text = format_output(engine, "\n".join(lines) + "\n", "./import").llm_content
    assert lines[61_803] in text
    assert "lines have" not in text


@pytest.mark.parametrize("count", [12_000, 100_000])
@pytest.mark.parametrize(
    ("command", "form"),
    [("grep -rn timeout conf", "conf/{}.ini:1:timeout={}\n"), ("cat hosts.yaml", "{}: {}\n")],
)
def test_a_long_search_or_file_of_like_lines_gives_up_its_odd_one(engine, command, form, count):
    text = "".join(form.format(name_of(n), 86400 if n == 7001 else 30) for n in range(count))
    assert "86400" in format_output(engine, text, command).llm_content


@pytest.mark.parametrize("seed", range(10))
def test_a_form_matches_the_usual_numbers_alone_in_both_engines(seed):
    dice = random.Random(seed)
    low = dice.randrange(100, 3000)
    numbers = [dice.randrange(low, 2 * low) for _ in range(200)]
    [form] = find_forms(enumerate(f"[{name_of(n)}]+ took {n}" for n in numbers))
    patterns = re.compile(form.pattern.encode()), compile_pattern(form.for_re2)
    for pattern in patterns:
        taken = [n for n in range(0, 5 * low, 7) if pattern.fullmatch(b"[job]+  took %d" % n)]
        assert taken == list(range(taken[0], taken[-1] + 1, 7))
        assert 0 < taken[0] < min(numbers) and max(numbers) < taken[-1] < 3 * low


def test_a_comparison_in_another_language_keeps_the_files_that_differ(engine):
    lines = [f"Dateien a/{name_of(n)} und b/{name_of(n)} sind identisch" for n in range(300)]
    lines[150] = "Dateien a/x und b/x sind verschieden"
    assert lines[150] in format_output(engine, "\n".join(lines), "diff -rsq a b").llm_content


@pytest.mark.parametrize(
    ("command", "form"),
    [
        ("grep -rn timeout conf", "conf/{}.ini:1:timeout={}\n"),
        ("cat hosts.yaml", "- host: {}\n  timeout: {}\n"),
        ("jq -r '.name, .timeout' *.json", "{}\n  timeout: {}\n"),
        ("cat report.xml", '<case name="{}" timeout="{}"/>\n'),
        ('for n in $(ls d); do echo "[$n]"; cat d/$n; done', "[{}]\nport = 80\ntimeout = {}\n"),
    ],
)
def test_a_search_or_a_view_of_like_data_keeps_the_odd_one(engine, command, form):
    output = "".join(form.format(name_of(n), 9000 if n == 97 else 30) for n in range(190))
    text = format_output(engine, output, command).llm_content
    assert name_of(97) in text
    assert "9000" in text


@pytest.mark.parametrize("form", ['{{"id": {}, "event": "{}"}}', "{},{}"], ids=["json", "table"])
@pytest.mark.parametrize("odd", ["Zertifikat läuft bald ab", "Auftrag 7 fertig nach 93000 ms"])
def test_a_column_of_messages_is_judged_as_lines_are(engine, form, odd):
    usual = ["Auftrag {n} fertig nach 3{digit} ms", "Nutzer {name} hat sich angemeldet"]
    events = [usual[n % 2].format(n=n, digit=n % 10, name=name_of(n)) for n in range(400)]
    events[229] = odd
    rows = [form.format(n, event) for n, event in enumerate(events)]
    output = "\n".join(rows if "{{" in form else ["id,event", *rows])
    assert odd in format_output(engine, output, "./export").llm_content
