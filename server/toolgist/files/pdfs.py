"""The text of a PDF, with its form and its comments. What else it holds is named."""

import logging
from collections import Counter
from collections.abc import Iterator
from typing import Any, BinaryIO

from toolgist.files.errors import FileError
from toolgist.text.decode import WESTERN, decode_file, valid
from toolgist.text.lines import count_of

__all__ = ["pdf_pages"]

_MAX_FIELD_DEPTH = 32
_NOUNS = {"Link": "link", "FileAttachment": "attached file", "Highlight": "highlight"}


def pdf_pages(file: BinaryIO, first: int, last: int | None) -> Iterator[str]:
    """Each page under a heading. A page is parsed only when it is asked for."""
    import pypdf  # It takes 0.2 s.

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It reports each flaw that it mends.
    try:
        reader = pypdf.PdfReader(file)
        pages, total = reader.pages, len(reader.pages)
        others = "".join(_beside_pages(reader.root_object))
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise FileError("is an encrypted PDF") from None
    except Exception as error:  # A damaged file can make the parser raise anything.
        raise FileError(f"is a damaged PDF: {error}") from None
    if first > max(1, total):
        raise FileError(f"has no page {first}: its last is {total}")
    for number in range(first, min(last or total, total) + 1):
        parts = [f"=== page {number} of {total} ==="]
        try:
            parts.append(pages[number - 1].extract_text().rstrip() or "(no text; it may be a scan)")
            for part in _beside_text(pages[number - 1]):
                parts.append(part)
        except Exception as error:
            parts.append(f"(cannot be read further: {error})")
        yield valid("\n".join(parts)) + "\n" + (others if number == first else "")


def _beside_text(page: Any) -> Iterator[str]:
    """A form's values and readers' comments are no part of a page's text."""
    unshown: Counter[str] = Counter()
    fields: dict[str, str] = {}
    for reference in _entry(page, "/Annots") or []:
        note = reference.get_object()
        kind = str(_entry(note, "/Subtype") or "/Note")[1:]
        if kind == "Widget":
            name, value = _field(note)
            fields[name] = value
        elif kind != "Popup" and (said := _entry(note, "/Contents")):
            author = f" by {_plain(_entry(note, '/T'))}" if "/T" in note else ""
            yield f"--- comment{author} ---\n{_plain(said)}"
        elif kind != "Popup":
            unshown[_NOUNS.get(kind, "mark")] += 1
    if fields:
        yield "--- form ---"
        yield from (f"{name}: {value}" for name, value in fields.items())
    drawn = _entry(_entry(page, "/Resources"), "/XObject") or {}
    unshown["image"] += sum(_entry(drawn[name], "/Subtype") == "/Image" for name in drawn)
    if counts := [count_of(count, noun) for noun, count in unshown.items() if count]:
        yield f"--- not shown: {', '.join(counts)} ---"


def _field(widget: Any) -> tuple[str, str]:
    """A field inherits from its parents, whose names come before its own."""
    chain = [widget]
    while (parent := _entry(chain[-1], "/Parent")) is not None and len(chain) < _MAX_FIELD_DEPTH:
        chain.append(parent)
    name = ".".join(_plain(item["/T"]) for item in reversed(chain) if "/T" in item)
    value = next((item["/V"] for item in chain if "/V" in item), "")
    return name or "(no name)", _plain(value) or "(empty)"


def _entry(item: Any, key: str) -> Any:
    return item[key] if isinstance(item, dict) and key in item else None  # `get` leaves references.


def _plain(value: Any) -> str:
    if hasattr(value, "get_data"):  # A long text is kept as a stream.
        value = value.get_data()
    if isinstance(value, bytes):
        return decode_file(value, WESTERN) or ""
    if isinstance(value, list):
        return ", ".join(_plain(item.get_object()) for item in value)
    if isinstance(value, dict):
        return "(signed)"
    text = str(value).replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("/") if hasattr(value, "renumber") else text  # A name, as in `/Yes`.


def _beside_pages(root: Any) -> Iterator[str]:
    if _entry(_entry(root, "/AcroForm"), "/XFA") is not None:
        yield "--- not shown: an XFA form, whose values may differ from those here ---\n"
    if _entry(_entry(root, "/Names"), "/EmbeddedFiles") is not None:
        yield "--- not shown: attached files ---\n"
