"""A Jupyter notebook as its cells, to read and to edit. The file itself is JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from attrs import evolve

from toolgist.core.editor import Splice
from toolgist.core.errors import ToolError
from toolgist.files.align import lines_with_ends
from toolgist.files.exact import exact_matches
from toolgist.files.replace import Source
from toolgist.files.splices import apply_splices, rewrite
from toolgist.text.decode import valid

__all__ = ["is_notebook", "notebook_text", "replace_in_cells"]

_EMBEDDED = re.compile(r"(?<=;base64,)[\w+/=]{64,}")
_PLACEHOLDER = re.compile(r"\s*(?:<[\w.]+(?: object)?(?: at 0x\w+)?>)?\s*")
"""What Python gives as the plain text of an object that only has a rich form."""
_READABLE = ("text/markdown", "text/plain", "text/latex", "application/json", "text/html")
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:\s*)?|[][{}]')
_BETWEEN_CELLS = "\n\ud800\n"
"""No argument can hold a lone surrogate, so no match spans two cells."""


class _CellSource(NamedTuple):
    start: int
    end: int
    """Of its value in the JSON."""
    value: str | list[str]


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def notebook_text(source: str) -> str | None:
    """Its cells and their outputs; `None` if it is not a notebook."""
    try:
        cells = json.loads(source)["cells"]
        parts = [part for number, cell in enumerate(cells, 1) for part in _cell(number, cell)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    text = "".join(part.removesuffix("\n") + "\n" for part in parts if part)
    return valid(_EMBEDDED.sub("(not shown)", text)) or None


def _cell(number: int, cell: dict[str, Any]) -> Iterator[str]:
    count = cell.get("execution_count")
    yield f"=== cell {number}: {cell['cell_type']}{f' [{count}]' if count else ''} ==="
    yield "".join(cell.get("source") or "")
    for output in cell.get("outputs") or []:
        if "ename" in output:
            yield f"--- error: {output['ename']}: {output.get('evalue', '')} ---"
            yield "\n".join(output.get("traceback") or [])
            continue
        data = output.get("data") or {"text/plain": output.get("text", "")}
        texts = {kind: _text(kind, data[kind]) for kind in _READABLE if kind in data}
        shown = min(texts, key=lambda kind: bool(_PLACEHOLDER.fullmatch(texts[kind])), default="")
        others = [kind for kind in data if kind not in (shown, "text/plain")]
        left_out = f" ({', '.join(others)} not shown)" if others else ""
        yield f"--- {output.get('name', 'output')}{left_out} ---"
        # A progress bar is saved with every state that it passed through.
        lines = texts.get(shown, "").split("\n")
        yield "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)


def _text(kind: str, value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if kind.endswith("json") else "".join(value)


def replace_in_cells(
    source: Source, old: str, new: str, what: str, *, everywhere: bool
) -> tuple[list[Splice], list[str]] | None:
    """As `Source.replace`, in the text of the cells. `None` if `old` is a part of the JSON."""
    cells = _cell_sources(source.text)
    before = [valid("".join(cell.value)) for cell in cells]
    joined = _BETWEEN_CELLS.join(before)
    if not cells or (old in source.text and not exact_matches(joined, old, overlapping=False)):
        return None
    holding = [str(number) for number, text in enumerate(before, 1) if old in text]
    if len(holding) > 1 and not everywhere:
        advice = "add context to pick one, or set `replace_all`"
        raise ToolError(f"{what} is in cells {', '.join(holding[:20])} of {source.name}; {advice}")
    name = f"{source.name}'s cells"
    try:
        inner, notes = evolve(source, name=name, text=joined).replace(
            old, new, what, everywhere=everywhere
        )
    except ToolError as error:
        error.detail = valid(error.detail.replace("\ud800", "=== next cell ==="))
        raise
    after = apply_splices(joined, inner).split(_BETWEEN_CELLS)
    if len(after) != len(before):
        raise ToolError(f"{what} runs past the edge of a cell; leave out its first or last newline")
    splices = []
    for cell, was, text in zip(cells, before, after, strict=True):
        if text != was:
            splices += rewrite(source.text, cell.start, cell.end, _dumped(source.text, cell, text))
    return splices, notes


def _cell_sources(text: str) -> list[_CellSource]:
    """None at all if it is no notebook."""
    try:
        wanted = [cell["source"] for cell in json.loads(text)["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
    if not all(isinstance(v, str | list) and all(isinstance(s, str) for s in v) for v in wanted):
        return []
    cells, depth, section = [], 0, ""
    for token in _TOKEN.finditer(text):
        if not token[1]:
            depth += 1 if token[0] in "[{" else -1
        elif token[2] and depth == 1:
            section = token[1]
        elif token[2] and (depth, section, token[1]) == (3, '"cells"', '"source"'):
            value, end = json.JSONDecoder().raw_decode(text, token.end())
            cells.append(_CellSource(token.end(), end, value))
    return cells if [cell.value for cell in cells] == wanted else []


def _dumped(notebook: str, cell: _CellSource, text: str) -> str:
    """`text` as JSON, laid out as the value that it replaces."""
    old = notebook[cell.start : cell.end]
    escapes = notebook.isascii() and "\\u" in notebook
    if isinstance(cell.value, str):
        return json.dumps(text, ensure_ascii=escapes)
    first, last = old[1 : len(old) - len(old[1:].lstrip())], old[len(old[:-1].rstrip()) : -1]
    lines = [json.dumps(line, ensure_ascii=escapes) for line in lines_with_ends(text)]
    separator = f",{first}" if first else ", "
    return f"[{first}{separator.join(lines)}{last}]" if lines else "[]"
