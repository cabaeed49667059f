"""The summaries of searches, from their text alone."""

import itertools

import pytest

from tests.summarize.runs import subject_of
from tests.support import execute, format_output
from toolgist.present.frame import Frame
from toolgist.present.packer import pack_summary
from toolgist.summarize.choose import built_in


def rows(path, count, text="use(x)"):
    return "".join(f"{path}:{line}:    {text} {line}\n" for line in range(1, count + 1))


def summary(engine, output, command=None, **params):
    tool = "bash" if command else "grep"
    return format_output(engine, output, command, tool=tool, **params)


def test_the_headline_has_true_totals_key_files_and_symbols(engine):
    output = rows("src/grep.rs", 30) + "src/grep.rs:99:pub fn execute_grep() {\n" + rows("a.rs", 12)
    result = summary(engine, output)
    assert result.message.content == (
        "Found 43 matches in 2 files. Key files: src/grep.rs (31), a.rs (12). In: execute_grep()"
    )
    assert result.metadata.data == {"matches": 43, "files": 2}


def test_the_headline_keeps_to_100_tokens(engine):
    output = "".join(rows(f"{'語' * 30}/{n}.py", 3, f"def {'f' * 50}{n}():") for n in range(9))
    headline = summary(engine, output).message.content
    assert headline.startswith("Found 27 matches in 9 files. Key files: 語")
    assert len(headline.encode()) <= 400


@pytest.mark.parametrize(
    ("command", "line", "headline"),
    [
        ("grep -rn x .", "./a b/{f}.py:{n}:at 12:30:05 x", "Found 300 matches in 3 files"),
        ("cd s && grep -r x | sort", "{f}.py:x: {n}", "Found 300 matches in 3 files"),
        ("rg -nC1 x", "{f}.py-{n}-a:1:b\n{f}.py:{n}:x\n--", "Found 300 matches in 3 files"),
        ("find . | xargs grep -n x", "{f}.py:{n}:x", "Found 300 matches in 3 files"),
        ("find . -exec grep -n x {} +", "{f}.py:{n}:x", "Found 300 matches in 3 files"),
        ("git grep -n x", "C:\\s\\{f}.py:{n}:error: x", "Found 300 matches in 3 files"),
        ("grep -n x notes.txt", "{n}:see {f}.py:3:x", "Found 300 matches"),
    ],
)
def test_forms_of_output(engine, command, line, headline):
    output = "".join(line.format(f=f, n=n) + "\n" for f in "abc" for n in range(1, 101))
    assert summary(engine, output, command).message.content.partition(". ")[0] == headline


@pytest.mark.parametrize("command", ["mypy .", "mypy . | grep error"])
def test_what_only_looks_like_a_search_is_not_one(engine, command):
    assert summary(engine, rows("a.py", 200, "error: x"), command).metadata.summarizer != "search"


@pytest.mark.parametrize(("usual", "odd"), [(0, 7), (1, 0)])
def test_counts_give_the_files_that_differ(engine, usual, odd):
    output = "".join(f"module_{n}.py:{odd if n in (40, 90) else usual}\n" for n in range(150))
    text = summary(engine, output, "grep -c TODO *.py").llm_content
    assert f"\nmodule_40.py:{odd}\nmodule_90.py:{odd}\n148 files have {usual}: module_0.py" in text


def test_every_cut_in_context_is_marked(engine):
    lines = [
        f"{n}{'-' if n % 25 else ':'}    step({n}, of, a, long, function)" for n in range(25, 200)
    ]
    shown = summary(engine, "\n".join(lines), "grep -n -A24 step a.c").llm_content.split("\n")[1:-1]
    for before, after in itertools.pairwise(shown):
        assert "[…]" in (before, after) or lines.index(after) == lines.index(before) + 1
    assert shown[-1] == "[…]"


def test_the_matches_of_one_file_come_with_its_name(engine):
    output = "".join(f"{n}:    use({n})\n" for n in range(1, 301))
    assert summary(engine, output, "grep -n use a.py").llm_content.startswith(
        "Found 300 matches in a.py\n"
    )


def test_bare_matches_are_not_taken_for_paths(engine):
    output = "".join(f"word{n}.x\n" for n in range(400))
    assert summary(engine, output, "grep -oh 'word.*' a.txt").metadata.summarizer == "general"
    assert summary(engine, output, "grep -rl x .").metadata.summarizer == "listing"


def test_complaints_are_kept_beside_the_matches(engine):
    output = rows("a.py", 200) + "grep: secret: Permission denied\n"
    text = summary(engine, output, "grep -rn x .", exit_code=2).llm_content
    assert text.startswith("exit code 2\nFound 200 matches in 1 file\n")
    assert "grep: secret: Permission denied" in text


def test_context_goes_before_any_match_does(engine):
    output = "".join(f"a.py-{n}1-{'before ' * 20}\na.py:{n}2:x{n}\n--\n" for n in range(1, 41))
    text = summary(engine, output).llm_content
    assert all(f"{n}2:x{n}\n" in text for n in range(1, 41))


def test_every_file_is_named_while_their_names_fit(engine):
    output = "".join(rows(f"src/part/module_{n}.py", n + 1) for n in range(60))
    text = summary(engine, output).llm_content
    assert all(f"module_{n}.py" in text for n in range(60))


def test_very_many_files_are_counted_by_folder(engine):
    output = "".join(rows(f"{top}/f{n}.py", 2) for top in ("lib", "app") for n in range(700))
    text = summary(engine, output + rows("docs/a.md", 1)).llm_content
    for total in ("lib/ (1400 in 700 files)", "app/ (1400 in 700 files)", "docs/ (1 in 1 file)"):
        assert total in text


def test_intent_and_definitions_come_first(engine):
    output = rows("a.py", 300) + "a.py:400:def use(x):\na.py:500:use(refund)\n"
    text = summary(engine, output, intent="where refunds happen", max_chars=400).llm_content
    assert "400:def use(x):" in text
    assert "500:use(refund)" in text


@pytest.mark.parametrize("budget", [200, 300, 700, 3000])
def test_the_totals_survive_any_budget(engine, budget):
    output = "".join(rows(f"d{n % 7}/f{n}.py", 5) for n in range(90))
    text = summary(engine, output, max_chars=budget).llm_content
    assert text.startswith("Found 450 matches in 90 files")
    assert len(text) <= budget


def test_a_large_output_claims_only_what_is_known(engine):
    result = summary(engine, rows("a", 45_000) + rows("b", 1) + rows("c", 45_000))
    assert result.message.content == "Found 90001 matches in at least 3 files"


def test_copies_of_one_line_do_not_fill_the_budget(engine):
    output = "".join(f"a.py:{n}:    retry()\n" for n in range(1, 2001)) + "b.py:7:retry(3)\n"
    text = summary(engine, output).llm_content
    assert text.count("retry()") == 10
    assert "a.py (2000): […]\n" in text and "b.py\n  7:retry(3)\n" in text


def test_a_files_one_line_is_a_use_rather_than_its_import(engine):
    output = "".join(
        f"f{n}.py:1:from shop.errors import SoldOut\nf{n}.py:9:    raise SoldOut(item)\n"
        for n in range(35)
    )
    text = summary(engine, output, max_chars=1200).llm_content
    assert ": also 1\n  9:    raise SoldOut(item)\n" in text and "import" not in text


def test_each_path_is_named_once_under_its_folder_and_text_keeps_its_spacing(engine):
    output = "".join(rows(f"src/shop/{name}.py", 60, "\tuse(x,   y)") for name in ("cart", "tax"))
    text = summary(engine, output, "rg -n use | sed -n 1,200p").llm_content
    assert [text.count(name) for name in ("src/shop/", "cart.py", "tax.py")] == [1, 1, 1]
    assert "\n  1:    \tuse(x,   y) 1\n" in text and len(text) > 1900


def test_a_rare_alternative_of_the_pattern_is_not_crowded_out(engine):
    output = rows("a.py", 200) + "a.py:201:    refund(x)\n" + rows("b.py", 200)
    assert "201:    refund(x)" in summary(engine, output, r"grep -rn 'use\|refund(' .").llm_content


def test_a_file_that_was_searched_twice_is_shown_once(engine):
    text = summary(engine, rows("s/a.py", 60) * 2, "rg -n use s s/a.py").llm_content
    assert text.count("use(x) 7\n") == 1 and "…" not in text


@pytest.mark.parametrize("numbers", ["-n", ""])
def test_as_much_of_the_context_as_fits_is_given(engine, numbers):
    lines = ["def word():", *(f"    value_{n} = compute(the, usual, way)" for n in range(90))]
    if numbers:
        lines = [f"{n}{'-' if n > 7 else ':'}{line}" for n, line in enumerate(lines, 7)]
    text = summary(engine, "\n".join(lines), f"grep {numbers} -A90 word f.py").llm_content
    assert "\n".join(lines[:42]) in text


def test_files_without_their_lines_get_all_the_room(engine, root):
    for number in range(300):
        (root / f"module_{number}.py").write_text("use(x)\n")
    assert len(execute(engine, "grep", pattern="use", output_mode="count").llm_content) > 1900


@pytest.mark.parametrize(
    ("command", "line", "share", "names_all"),
    [
        ("grep -rn x .", "src/shop/cart/{f}.py:{n}:    x = {n}", 2 / 3, True),
        ("grep -rn x .", "src/shop/cart/{f}.py:{n}:    x = {n}", 1 / 20, False),
        ("grep -rnA1 x .", "src/shop/{f}.py:{n}1:x\nsrc/shop/{f}.py-{n}2-y", 2 / 3, False),
        ("grep -r x .", "{f}.py:x = compute(the, usual, way, {n})", 2 / 3, False),
        ("find src", "src/shop/cart/{f}/{n}.py", 2 / 3, True),
        ("find src", "src/shop/cart/{f}/{n}.py", 1 / 20, False),
    ],
)
def test_the_packer_knows_whether_every_place_is_named(command, line, share, names_all):
    output = "".join(line.format(f=f, n=n) + "\n" for f in "abc" for n in range(1, 101))
    subject = subject_of(output, 0, command=command)
    frame = Frame(tool="bash", result_id="k3x9qa7m", budget=int(len(output) * share))
    packed = pack_summary(frame, subject.output, built_in(subject), lambda: output, str)
    assert packed.names_all == names_all
    assert not names_all or packed.text.count("100") >= 3
