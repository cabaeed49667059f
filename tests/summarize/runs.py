"""Commands' outputs as a summarizer is given them, and as a model gets them."""

from textwrap import dedent

from tests.support import format_output
from toolgist.core.subject import Excerpt, Subject
from toolgist.text.lines import split_lines

FILLER = "".join(f"Compiling module number {number} of many\n" for number in range(400))
"""Takes an output over any default budget."""


def name_of(number):
    """Letters, since lines that differ only in their figures count as repeats."""
    return "".join(chr(ord("g") + int(digit)) for digit in str(number))


def text_of(output):
    return dedent(output).removeprefix("\n").rstrip(" ")


def excerpt_of(text):
    lines = split_lines(text)
    numbers = range(1, len(lines) + 1)
    return Excerpt(
        lines=lines, numbers=numbers, total_lines=len(lines), total_chars=len(text), text=text
    )


def subject_of(output, exit_code=1, **fields):
    status = "failed" if exit_code else "ok"
    excerpt = excerpt_of(text_of(output))
    return Subject(tool="bash", output=excerpt, status=status, exit_code=exit_code, **fields)


def buried(engine, output, command="./run", exit_code=1, **params):
    """The model's text for `output` in the middle of a long log."""
    text = FILLER + text_of(output) + FILLER
    return format_output(engine, text, command, exit_code=exit_code, **params).llm_content
