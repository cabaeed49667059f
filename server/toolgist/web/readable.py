"""An HTML page as Markdown: its headings, text, links, tables and code blocks."""

import re
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urljoin

from bs4 import Tag
from markdownify import ATX, MarkdownConverter

from toolgist.text.notices import quote_notices
from toolgist.web.page import HtmlPage, fill_row_spans

__all__ = ["readable"]

MAX_CONVERSION_CPU_SECONDS = 10.0
"""What is left of a page after this long is taken as plain text."""

_LANGUAGE_CLASS = re.compile(r"(?:language|lang|highlight(?:-source)?)-([\w+#]+)")
_CODE_OR_GAP = re.compile(r"(?s)(```.*?(?:```|\Z))|\n(?: *+\n){2,}")
_PERMALINK_MARKS = "¶§#🔗\u200b \n"


def readable(html: str, url: str, check: Callable[[], None]) -> tuple[str, str]:
    """The page's title and its text, which starts with the title unless a heading says it."""
    page = HtmlPage(html, check)
    title = " ".join(page.head.title.text.split()) if page.head and page.head.title else ""
    base = _absolute(url, str(page.base.get("href", ""))) if page.base else url
    text = _Converter(base or url, check).convert_soup(page.content())
    text = _CODE_OR_GAP.sub(lambda match: match[1] or "\n\n", text).strip()
    if title and not (text.startswith("# ") and text[2:].partition("\n")[0] in title):
        text = f"{title}\n\n{text}".strip()
    return title, quote_notices(text) + "\n" if text else ""


class _Converter(MarkdownConverter):
    """Writes for a model, which needs neither escapes nor emphasis."""

    def __init__(self, base: str, check: Callable[[], None]) -> None:
        super().__init__(
            heading_style=ATX,
            bullets="-",
            escape_asterisks=False,
            escape_underscores=False,
            code_language_callback=_code_language,
            strip=["b", "strong", "i", "em"],
            table_infer_header=True,
        )
        self._base = base
        self._check = check
        self._deadline = time.thread_time() + MAX_CONVERSION_CPU_SECONDS

    def process_tag(self, node: Tag, parent_tags: Any = None) -> str:
        self._check()
        if time.thread_time() > self._deadline:
            return node.get_text() + "\n"
        if node.name == "table" and node.find(["pre", "table", "h1", "h2", "h3"]):
            # It lays the page out. A row of Markdown would put all that it holds on one line.
            node.name = "div"
            for part in node.find_all(["tr", "td", "th"]):
                if part.find_parent("table") is None:
                    part.name = "div"
        elif node.name == "table":
            fill_row_spans(node, self._check)
        try:
            return str(super().process_tag(node, parent_tags))  # type: ignore[misc]
        except ValueError:  # An attribute that should be a number is not.
            return node.get_text() + "\n"

    def convert_a(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        target = str(tag.get("href", "")).strip()
        if target.startswith("#"):
            return text if "_noformat" in parent_tags or text.strip(_PERMALINK_MARKS) else ""
        target = _absolute(self._base, target) if target else ""
        if not target.startswith(("http://", "https://", "mailto:")):
            return text
        tag.attrs = {"href": target}
        return str(super().convert_a(tag, text, parent_tags))  # type: ignore[misc]

    def convert_sup(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        is_footnote = tag.a is not None and tag.get_text().lstrip().startswith("[")
        return text if is_footnote else _script("^", text)

    def convert_sub(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return _script("_", text)

    def convert_td(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        """A bar within a cell would start another column."""
        return str(super().convert_td(tag, text.replace("|", r"\|"), parent_tags))  # type: ignore[misc]

    convert_th = convert_td

    def convert_img(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return str(tag.get("alt", ""))


def _script(sign: str, text: str) -> str:
    """`2^16`, `x^(n+1)`, `CO_2`. A lone mark such as ® or † needs no sign."""
    if not any(map(str.isalnum, inner := text.strip())) and inner not in ("+", "-", "−"):
        return text
    return text.replace(
        inner, sign + (inner if re.fullmatch(r"[-−+]?\w*", inner) else f"({inner})")
    )


def _absolute(base: str, link: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return ""


def _code_language(block: Tag) -> str | None:
    """Generators name it on the block, inside it, or up to two levels above it."""
    tags = [block.code, block, block.parent, block.parent and block.parent.parent]
    classes = (name for tag in tags if tag for name in tag.get_attribute_list("class"))
    return next((match[1] for name in classes if (match := _LANGUAGE_CLASS.match(name))), None)
