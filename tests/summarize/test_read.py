import pytest

from tests.support import execute, format_output
from toolgist_protocol import ExecuteToolParams, FormatResultParams


def module(classes, methods):
    method = "    def method_{0}(self, amount):\n        return amount * {0}\n\n"
    body = "".join(map(method.format, range(methods)))
    return "".join(f"class Shape{n}:\n{body}" for n in range(classes))


def read(engine, root, name, text):
    (root / name).write_text(text)
    return execute(engine, "file_read", path=name)


def test_an_oversized_file_gives_its_outline_then_its_start(engine, root):
    result = read(engine, root, "a.py", module(1, 2) + "# filler\n" * 1000)
    assert result.llm_content.startswith(
        "a.py: 1007 lines, 3 definitions\n1-6: class Shape0\n"
        " 2-3: def method_0(self, amount)\n 5-6: def method_1(self, amount)\n"
        "The file starts:\nclass Shape0:\n"
    )
    assert result.inline == "← file_read: a.py: 1007 lines, 3 definitions"


def test_an_outline_that_does_not_fit_keeps_the_outer_definitions_and_says_so(engine, root):
    outline, _, start = read(engine, root, "a.py", module(30, 20)).llm_content.partition(
        " more smaller ones\nThe file starts:\n"
    )
    assert "1770-1829: Shape29" in outline
    assert start.startswith("class Shape0:\n")


def test_markdown_is_outlined_by_its_headings(engine, root):
    text = "# Title\n## One\n```\n# a comment\n```\n## Two\n" + "words\n" * 1000
    assert read(engine, root, "a.md", text).llm_content.startswith(
        "a.md: 1006 lines, 3 sections\n1-1006: # Title\n 2-5: ## One\n 6-1006: ## Two\n"
    )


def test_a_file_with_no_outline_gives_its_start(engine, root):
    result = read(engine, root, "a.txt", "words\n" * 1000)
    assert result.llm_content.startswith("a.txt: 1000 lines\nwords\n")


def test_a_hosts_read_is_outlined_too(engine):
    params = FormatResultParams(tool="read_file", output=module(2, 50), arguments={"path": "a.py"})
    assert "152-301: Shape1" in engine.format(params).llm_content
    assert format_output(engine, "x\n" * 2000, tool="file_read").message.content == "2000 lines"


@pytest.mark.parametrize(
    ("name", "text", "then"),
    [
        ("a.log", "all is well\n" * 900, "The file starts:\nall is well\n"),
        ("a.py", module(1, 2) + "# filler\n" * 893, "1-6: class Shape0\n"),
        ("b.py", module(30, 20), "1-60: Shape0\n"),
    ],
    ids=["no outline", "a whole outline", "a part of one"],
)
def test_the_lines_that_match_the_intent_come_first(engine, root, name, text, then):
    (root / name).write_text(text + "# the disk fell over\n")
    params = ExecuteToolParams(tool="file_read", arguments={"path": name}, intent="disk errors")
    evidence = engine.execute(params).llm_content.partition("\n")[2]
    line = text.count("\n") + 1
    assert evidence.startswith(f"line {line}: # the disk fell over\n{then}")
