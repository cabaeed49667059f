"""The text of PDFs and notebooks, which their bytes do not show."""

import json
import logging
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from toolgist.files.errors import FileError
from toolgist.text.decode import valid

__all__ = ["notebook_text", "pdf_pages"]

_EMBEDDED = re.compile(r"(?<=;base64,)[\w+/=]{64,}")


def pdf_pages(file: BinaryIO, first: int, last: int | None) -> Iterator[str]:
    """Each page under a heading. A page is parsed only when it is asked for."""
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It reports each flaw that it mends.
    try:
        pages = pypdf.PdfReader(file).pages
        total = len(pages)
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise FileError("is an encrypted PDF") from None
    except Exception as error:  # A damaged file can make the parser raise anything.
        raise FileError(f"is a damaged PDF: {error}") from None
    if first > max(1, total):
        raise FileError(f"has no page {first}: its last is {total}")
    for number in range(first, min(last or total, total) + 1):
        try:
            text = valid(pages[number - 1].extract_text()).rstrip() or "(no text; it may be a scan)"
        except Exception as error:
            text = f"(cannot be read: {error})"
        yield f"=== page {number} of {total} ===\n{text}\n"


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
        shown = min((kind for kind in data if kind.startswith("text/")), key=_rank, default=None)
        others = [kind for kind in data if not kind.startswith("text/")]
        left_out = f" ({', '.join(others)} not shown)" if others else ""
        yield f"--- {output.get('name', 'output')}{left_out} ---"
        # A progress bar is saved with every state that it passed through.
        lines = "".join(data.get(shown, "")).split("\n")
        yield "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)


def _rank(media_type: str) -> bool:
    return media_type != "text/plain"
