from hypothesis import given
from hypothesis import strategies as st

from toolgist.core.subject import Excerpt, Subject
from toolgist.summarize.choose import built_in

LINES = [
    *("", " ", "--", ".:", "./a:", "a/", "a/b", "a.c:1:x", "a.c-2-x", "3:x", "total 4", "├── a"),
    *("diff --git a/x b/x", "--- a/x", "+++ b/x", "@@ -1,2 +1 @@", "@@@ -1 -1 +1 @@@", "+x", "-"),
    *("commit abcdef1", "abcdef1 Fix", "    text", " a | 2 +-", " 1 file changed", "UU a", "?? b/"),
    *("On branch x", "Untracked files:", "\tmodified:   a", "CONFLICT (content): a", "[1,2,3,{}]"),
    *('{"a": [[], {}, null, NaN]}', "10:00:00 ERROR x", '{"level": 50, "msg": {}}', "{}"),
    "-rw-r--r-- 1 a b 1,2K Mar 3 2024 a -> b",
]
COMMANDS = ["", "grep -rn x", "find .", "ls -R", "tree", "git diff", "git status", "git merge"]


@given(st.lists(st.sampled_from(LINES), max_size=6), st.integers(1, 12), st.sampled_from(COMMANDS))
def test_no_mix_of_lines_makes_a_family_raise(lines, times, command):
    lines *= times
    text = "".join(line + "\n" for line in lines)
    numbers = range(1, len(lines) + 1)
    output = Excerpt(
        lines=lines, numbers=numbers, total_lines=len(lines), total_chars=len(text), text=text
    )
    subject = Subject(tool="bash", output=output, command=command)
    if summary := built_in(subject):
        rows = [row for piece in summary.evidence for row in piece.rows]
        assert all(row.line in (None, *numbers) for row in rows)
