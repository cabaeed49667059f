from hypothesis import given
from hypothesis import strategies as st

from tests.summarize.runs import excerpt_of
from toolgist.core.summary import Evidence, Gap, Group, Part, Row, Summary
from toolgist.present.layout import Layout

OUTPUT = excerpt_of("".join("\n" if n % 7 == 0 else f"line {n}\n" for n in range(1, 41)))


def quote(number):
    return Row(OUTPUT.line(number), number)


def lay_out(evidence, room=1000, noise=None):
    layout = Layout(Part(0, OUTPUT, Summary("")), room, 200, str)
    layout.add_best(evidence)
    if noise is not None:
        layout.fill(noise)
    layout.lengthen()
    return layout.lines()


def test_rows_come_in_the_outputs_order_with_long_gaps_numbered():
    lines = lay_out([Evidence([quote(number)], number) for number in (3, 6, 8, 30)])
    assert "|".join(lines) == "[…1-2]|line 3|[…]|line 6||line 8|[…9-29]|line 30|[…31-40]"


def test_a_lower_section_comes_first():
    lines = lay_out([Evidence([quote(1)]), Evidence([quote(40)], section=-1)])
    assert lines == ["[…1-39]", "line 40", "[…]", "line 1", "[…2-40]"]


def test_evidence_is_left_out_with_what_it_needs():
    large = Evidence([quote(number) for number in range(10, 30)], 2)
    lines = lay_out([Evidence([quote(1)], 3), large, Evidence([quote(2)], 1, needs=large)], 60)
    assert lines == ["line 1", "[…2-40]"]


def test_a_long_row_is_shown_whole_where_room_is_left():
    long = Evidence([Row("x" * 300, 1)])
    assert lay_out([long])[0] == "x" * 300
    assert 200 < len(lay_out([long], 250)[0]) < 250


def test_lines_that_are_not_noise_fill_the_room_from_both_ends():
    lines = lay_out([Evidence([quote(20)])], 70, noise={1, 2, 40})
    assert "|".join(lines) == "[…1-2]|line 3|line 4|[…5-19]|line 20|[…21-37]|line 38|line 39|[…]"


def test_a_heading_counts_what_it_lacks_and_a_longer_form_replaces_a_shorter():
    file = Group("a.py", totals={"": 9})
    numbers = [Row(str(n), parent=file, order=n, is_item=True) for n in (2, 3)]
    assert lay_out([Evidence([file])]) == ["a.py (9)"]
    assert lay_out([Evidence(numbers)]) == ["a.py (9): 2, 3, […]"]
    lines = lay_out([Evidence([*numbers, Row("line 2", 2, parent=file)])])
    assert lines == ["a.py (9): also 3, […]", "line 2"]


def test_a_count_passes_through_headings_that_do_not_keep_it():
    top = Group("", totals={"file{s}": 2})
    file = Group("a.py", parent=Group("src/", parent=top), unit="file{s}")
    assert lay_out([Evidence([file])]) == ["src/", "a.py", "+1 more file"]


def test_gaps_under_a_heading_are_marked():
    file = Group("a.py", lines=range(1, 41), describe=lambda a, _: Gap("x" if a > 9 else ""))
    assert lay_out([Evidence([file])]) == ["a.py […]"]
    lines = lay_out([Evidence([Row("line 9", 9, parent=file)])])
    assert lines == ["a.py", "[…]", "line 9", "[…10-40: x]"]


def test_a_share_of_the_room_ends_at_the_first_piece_that_does_not_fit():
    layout, top = Layout(Part(0, OUTPUT, Summary("")), 100, 200, str), Group("")
    pieces = (Evidence([Row("x" * n, parent=top, order=n)]) for n in (9, 8, 20, 1))
    layout.add_ranked(layout.within(0.3, pieces))
    assert layout.lines() == ["x" * 8, "x" * 9]


TOP = Group("", totals={"file{s}": 12})
FILES = [
    Group(
        f"f{n}",
        parent=TOP,
        order=n,
        unit="file{s}",
        totals={"": 10},
        lines=range(n, n + 10),
        describe=lambda a, b: Gap("x" * (a % 3), "y" * (b % 2)),
    )
    for n in (1, 21)
]
UNDER = st.builds(
    lambda file, at, is_item: Row("z" * at, file.order + at, parent=file, is_item=is_item),
    st.sampled_from(FILES),
    st.integers(1, 9),
    st.booleans(),
)
ROWS = st.integers(1, 40).map(quote) | st.text("ab", max_size=30).map(Row) | UNDER
EVIDENCE = st.builds(Evidence, st.lists(ROWS, min_size=1), st.floats(0, 1), st.integers(-1, 1))


@given(st.lists(EVIDENCE, max_size=12), st.none() | st.sets(st.integers(1, 40)))
def test_rows_and_gap_marks_never_exceed_the_room(evidence, noise):
    size = sum(len(line) + 1 for line in lay_out(evidence, 10_000, noise))
    for room in (size // 2, size - 1, size):
        assert sum(len(line) + 1 for line in lay_out(evidence, room, noise)) <= max(0, room)
