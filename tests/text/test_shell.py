"""Reading command lines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolgist.text.purpose import is_view, steps_of
from toolgist.text.shell import commands_of, every_command, parse


def read(line):
    def shown(command):
        return ",".join(command.words) + (f" > {command.stdout}" if command.stdout else "")

    return " ; ".join(" | ".join(map(shown, pipeline)) for pipeline in parse(line))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a && b 2>&1 | c || d & e |& f", "a ; b | c ; d ; e | f"),
        ("grep -e a\\|b \"x y\"'z' $'\\t'", "grep,-e,a|b,x yz,\t"),
        ("# why\ncat \\\n a # b\r\n", "cat,a"),
        ("for f in a b; do cat $f; done | head", "cat,$f | head"),
        ("if x; then y; else z; fi; case $x in a) b;; esac", "x ; y ; z ; b"),
        ("f() { x; }; f $(y)", "f,$(y)"),
        ("cat > t.py <<E\nx; y\nE\npytest", "cat > t.py ; pytest"),
        ("cat <<-E > t.py && pytest -q\n\tx\n\tE", "cat > t.py ; pytest,-q"),
        ("python -u <<'E' 2>&1 | tail -5\nrm x\nE\nls", "python,-u | tail,-5 ; ls"),
        ("a <<E\n" + "b\n" * 40_000 + "E\nc", "a ; c"),
        ("python -c 'print(1<<n)'\nls", "python,-c,print(1<<n) ; ls"),
        ("a && b > f; c >> g; d &> h; e >&i", "a ; b > f ; c > g ; d > h ; e > i"),
        ("a >&2; b 2> f; c 2>&1 x", "a ; b ; c,x"),
        ("{ a; b; } > f; c", "a > f ; b > f ; c"),
        ("A=1 timeout -s KILL 5m nice -n 3 env B=2 x y", "x,y"),
        ("sudo -u me ls; env; command -v git", "ls ; env ; command,-v,git"),
        ("time (a; b)", "a ; b"),
        ("bash -lc 'cd x && cat y' | head", "cd,x ; cat,y | head"),
        ("ls |", "ls"),
        ("ls; ) ; cat x", "ls ; cat,x"),
        ("", ""),
    ],
    ids=lambda value: value[:30],
)
def test_the_commands_of_a_line(line, expected):
    assert read(line) == expected


def test_files_named_outside_the_arguments_are_inputs():
    [command] = commands_of("A=$(cat .env) run < in.txt 2>&1")
    assert {".env", "in.txt"} <= set(command.inputs) and "1" not in command.inputs


@pytest.mark.parametrize(
    ("line", "kinds"),
    [
        ("cd a && timeout 5 rg foo | sed -n 1,200p", "search"),
        ("find . | sort | head -300", "listing"),
        ("find . -print0 | xargs -0 grep x || true", "search"),
        ("rg --files src; grep -rl x .; tar tzf a.tgz | grep src", "listing listing listing"),
        ("nl -ba a.py | grep -C5 x", "search"),
        ("make | grep error", "run"),
        ("cut -f1 a | sort | uniq -c | sort -n", "run"),
        ("git -C a log -80; echo ---; git status; git show HEAD:a", "commits echo status view"),
        ("sed -i s/a/b/ f && cat > g <<E\nx\nE\ngit --no-pager diff", "diff"),
    ],
)
def test_what_each_command_is_for(line, kinds):
    assert " ".join(step.kind for step in steps_of(line)) == kinds


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("cat -n a.py | head -50 | tail -n +11", [(11, 50)]),
        ("nl -ba a.py | sed -n '749,850p'", [(749, 850)]),
        ("sed -n '50,60p; 1,+4p;61q' a.py", [(1, 5), (50, 60)]),
        ("tail -n +100 a.py | head -n 20", [(100, 119)]),
        ("awk 'NR>=5 && NR<=9' a.py", [(5, 9)]),
        ("head a.py", [(1, 10)]),
        ("sed -n '/def f/,/return/p' a.py", []),
        ("cat a.py | sort", []),
        ("head -n -5 a.py", []),
        ("cat a.py b.py", []),
    ],
)
def test_which_lines_a_view_shows(line, shown):
    [step] = steps_of(line)
    assert [(span[0], span[-1]) for span in step.lines or ()] == shown


@pytest.mark.parametrize(
    "line",
    [
        "cat a",
        "export A=1; cat a.py",
        "cd x && sed -n 1,9p a; echo --; nl b | head",
        "cd src && cat a.py b.py",
        "nl -ba a.py | sed -n '1,200p' && tail -n 5 'b;c'",
        "cat a.py 2>/dev/null || echo 'no a; make'\nhead -50 b.py 2>&1\n",
        "sed -n '/def f(/,/^$/p' $HOME/a.py |\n  cut -c 1-80 |& head",
        'for f in $(ls); do echo "== $f"; cat "$f"; done | head -300',
        "for ((n=0; n<3; n++))\ndo\n  head -n 90 $n.py\ndone",
        """awk 'NR>=1 && NR<=9 {printf "%d: %s\\n", NR, $0}' a.py""",
        "git -C x --no-pager show HEAD~1:a.py | sed -n 1,90p",
        "cat $(dirname $(which tool))/a.py `ls`",
        'cat "$(python -c "import a; print(a.__file__)")"',
        "(cd x && cat a); { cat b; cat c; } | head",
        """/bin/bash -lc "sed -n '1,9p' a" """,
        "# Let's look\nLC_ALL=C timeout 5 /bin/cat a \\\n  b",
        "ls *.py|xargs -I {} head -n 5 {}",
    ],
)
def test_a_line_that_shows_files_is_a_view(line):
    assert is_view(line)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "cd src; echo a",
        "category",
        "cat a > b",
        "(cat a; cat b) > c",
        "echo a",
        "sed -i s/a/b/ c",
        "sed -n -i p c",
        "sed -nEi.bak p c",
        "cat a | sort | uniq -c",
        "cat a | sh",
        "cat a | python",
        "cat a; make",
        "cat a || make",
        "cat a & make",
        "cat a # it's here\nmake",
        "cat a; $EDITOR a",
        "cat a | grep b",
        "cat a | xargs rm",
        "cat a; echo make | sh",
        "make | tail",
        "git show HEAD",
        "for f in *.py; do cat $f; python $f; done",
        "for f in *.py; do cat $f; done | sh",
        "bash -c 'cat a' && bash -c 'make'",
    ],
)
def test_a_line_is_a_view_only_if_it_prints_nothing_else(line):
    assert not is_view(line)


@pytest.mark.parametrize(
    "line",
    [
        "terraform plan",
        "cd infra && TF_LOG=1 timeout 60 /usr/bin/terraform plan -no-color 2>&1 | tail -n 500",
        'echo "$(terraform plan)"',
        "out=`terraform plan`; diff <(terraform plan) old",
        "for d in a b; do (cd $d; if true; then sudo -u ci terraform 'plan'; fi); done",
        "plan() { terraform plan; }; plan",
        "bash -e -lc 'cd x; terraform plan' name > log",
        'eval "terraform plan"',
        "time (terraform plan)",
        "cat <<E > a.tf\nx\nE\nls | xargs -n 1 terraform plan",
    ],
)
def test_a_command_is_found_wherever_it_stands(line):
    assert any(command.text.startswith("terraform plan") for command in every_command(line))


def test_words_that_are_not_run_are_no_command():
    line = "echo 'terraform plan' # terraform plan\ncat <<E\nterraform plan\nE"
    assert [command.program for command in every_command(line)] == ["echo", "cat"]


PIECES = [*"|;&(){}<>'\"`$\\\n ", "<<E", "\nE\n", "for", "do", "done", "sed -n ", "1,2p", "head -0"]


@given(st.lists(st.sampled_from([*PIECES, "bash -c ", "tail -n +0", "cat a", "\0", "\ud800"])))
def test_broken_syntax_gives_commands_and_never_raises(pieces):
    line = "".join(pieces)
    assert len(steps_of(line)) <= len(parse(line)) and all(parse(line))
    assert all(isinstance(command.text, str) for command in every_command(line))
    assert not is_view(line) or any(viewer in line for viewer in ("cat", "sed", "head", "tail"))
