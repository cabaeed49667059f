"""Reading what is not plain text, or is not named as it was typed."""

import base64
import io
import json
import random

import pypdf
import pytest
from PIL import Image

from tests.support import execute, full_output
from toolgist.text.notices import MASK
from toolgist_protocol import to_wire


def pdf(*texts):
    font = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * n) for n in range(len(texts)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(texts)),
    ]
    for text in texts:
        stream = b"BT /F 12 Tf 9 9 Td (%s) Tj ET" % text.encode()
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]%s/Contents %d 0 R>>"
        objects.append(page % (font, len(objects) + 2))
        objects.append(b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream))
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    end = b"trailer<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF\n" % (
        len(objects) + 1,
        len(data),
    )
    return data + table + end


def read(engine, root, name, data, **arguments):
    (root / name).write_bytes(data)
    return execute(engine, "file_read", path=name, **arguments)


def saved(image, kind):
    image.save(file := io.BytesIO(), kind)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
def test_an_image_is_attached_as_it_is_whatever_its_name(engine, root, kind):
    data = saved(Image.new("RGB", (3, 2), "red"), kind)
    result = read(engine, root, "a.png", data)
    wire = [{"mimeType": f"image/{kind.lower()}", "data": base64.b64encode(data).decode()}]
    assert result.llm_content == f"a.png: {kind} image, 3x2"
    assert to_wire(result)["attachments"] == wire
    assert json.loads(result.message.data_json)["attachments"] == wire


@pytest.mark.parametrize(("size", "sent"), [((9000, 9), (2000, 2)), ((1200, 1100), (1200, 1100))])
def test_an_image_over_a_limit_is_made_to_fit(engine, root, size, sent):
    noise = Image.frombytes("RGB", size, random.Random(0).randbytes(3 * size[0] * size[1]))
    result = read(engine, root, "a.png", saved(noise, "PNG"))
    [image] = result.attachments
    assert len(image.data) <= 5_000_000 and "to fit the limits" in result.llm_content
    assert Image.open(io.BytesIO(base64.b64decode(image.data))).size == sent


@pytest.mark.parametrize("end", [12, 50])
def test_a_damaged_image_is_not_attached(engine, root, end):
    result = read(engine, root, "a.png", saved(Image.linear_gradient("L"), "PNG")[:end])
    assert "image" in result.error and not result.attachments


def test_text_that_starts_like_an_image_is_text(engine, root):
    assert read(engine, root, "a", b"GIF89a is old\n").llm_content == "GIF89a is old\n"


def test_a_pdf_gives_its_text_by_page(engine, root):
    assert read(engine, root, "a.pdf", pdf("Hello", "", "End")).llm_content == (
        "=== page 1 of 3 ===\nHello\n=== page 2 of 3 ===\n(no text; it may be a scan)\n"
        "=== page 3 of 3 ===\nEnd\n"
    )
    page = execute(engine, "file_read", path="a.pdf", pages=3)
    assert page.llm_content == "=== page 3 of 3 ===\nEnd\n"


def test_a_long_pdf_names_the_call_that_goes_on(engine, root):
    result = read(engine, root, "a.pdf", pdf(*map(str, range(1, 53))))
    assert 'file_read(path="a.pdf", pages="51-")' in result.llm_content
    assert full_output(engine, result.id).endswith("=== page 50 of 52 ===\n50\n")
    assert execute(engine, "file_read", path="a.pdf", pages="51-").llm_content.endswith("\n52\n")


@pytest.mark.parametrize(
    ("data", "pages", "said"),
    [
        (pdf("a")[:60], None, "is a damaged PDF"),
        (pdf("a"), "2", "has no page 2: its last is 1"),
        (pdf("a"), "3-1", "`pages` must be"),
        (b"text", "1", "is not a PDF"),
    ],
    ids=range(4),
)
def test_a_pdf_that_cannot_be_read_says_why(engine, root, data, pages, said):
    assert said in read(engine, root, "a.pdf", data, pages=pages).error


def test_an_encrypted_pdf_is_called_that(engine, root):
    (root / "a.pdf").write_bytes(pdf("a"))
    writer = pypdf.PdfWriter(clone_from=root / "a.pdf")
    writer.encrypt("word")
    writer.write(root / "b.pdf")
    assert execute(engine, "file_read", path="b.pdf").error == "b.pdf is an encrypted PDF"


OUTPUTS = [
    {"output_type": "stream", "name": "stdout", "text": ["1%\r100%\n", "done\n"]},
    {"output_type": "display_data", "data": {"image/png": "iVBO" * 99, "text/plain": "<Figure>"}},
    {"output_type": "error", "ename": "KeyError", "evalue": "1", "traceback": ["\x1b[31mline 2"]},
]
CELLS = [
    {"cell_type": "markdown", "source": ["# Sales\n", f"![](data:image/png;base64,{'A' * 99})"]},
    {"cell_type": "code", "execution_count": 4, "source": "x = 1\ny[1]", "outputs": OUTPUTS},
]
NOTEBOOK = json.dumps({"cells": CELLS, "nbformat": 4}, indent=1)


def test_a_notebook_gives_its_cells_errors_and_text(engine, root):
    assert read(engine, root, "a.ipynb", NOTEBOOK.encode()).llm_content == (
        "=== cell 1: markdown ===\n# Sales\n![](data:image/png;base64,(not shown))\n"
        "=== cell 2: code [4] ===\nx = 1\ny[1]\n--- stdout ---\n100%\ndone\n"
        "--- output (image/png not shown) ---\n<Figure>\n--- error: KeyError: 1 ---\nline 2\n"
    )


def test_a_notebook_is_ranged_and_changed_as_json(engine, root):
    cells = read(engine, root, "a.ipynb", NOTEBOOK.encode()).llm_content
    assert execute(engine, "file_read", path="a.ipynb", limit=2).llm_content.startswith('{\n "cel')
    assert "is JSON" in execute(engine, "file_write", path="a.ipynb", content=cells).error
    assert "is JSON" in execute(engine, "file_edit", path="a.ipynb", old="1\ny[", new="2").error
    assert execute(engine, "file_edit", path="a.ipynb", old="x = 1", new="x = 2").success


@pytest.mark.parametrize("text", ['{"cells": [', '{"cells": [1]}', '{"cells": []}', "[]"])
def test_a_broken_notebook_is_shown_as_it_is(engine, root, text):
    assert read(engine, root, "a.ipynb", text.encode()).llm_content == text


def test_lines_are_numbered_on_request_and_on_each_later_page(engine, root):
    assert (
        read(engine, root, "a", b"a\r\n\r\nc", line_numbers=True).llm_content == "1\ta\n2\t\n3\tc"
    )
    page = execute(engine, "file_read", path="a", offset=2, limit=1, line_numbers=True).llm_content
    assert page.startswith("2\t\n") and "offset=3, limit=1, line_numbers=true)" in page


@pytest.mark.parametrize("name", [".env", "config.yml", "a.txt"])
def test_numbers_do_not_unmask_a_secret(engine, root, name):
    data = b"DB_PASSWORD=q8Zr2LmXv41T\npassword: h7Kd93nWqp2Z\n"
    masks = read(engine, root, name, data).llm_content.count(MASK)
    assert read(engine, root, name, data, line_numbers=True).llm_content.count(MASK) == masks > 0


@pytest.mark.parametrize(
    ("real", "typed"),
    [
        ("Shot 9.41\u202fAM.txt", "Shot 9.41 AM.txt"),
        ("Jo\u2019s\u00a0notes/cafe\u0301.txt", "Jo's notes/caf\u00e9.txt"),
        ("a\u200b.txt", "a.txt"),
    ],
)
def test_a_name_is_found_as_it_looks(engine, root, real, typed):
    (root / real).parent.mkdir(exist_ok=True)
    (root / real).write_text("one")
    assert execute(engine, "file_edit", path=typed, old="one", new="two").success
    result = execute(engine, "file_read", path=typed)
    assert (result.llm_content, result.metadata.files) == ("two", [real])


def test_two_names_that_look_alike_are_not_guessed_between(engine, root):
    for name in ("a\u202fb", "a\u00a0b"):
        (root / name).touch()
    assert "(with U+" in execute(engine, "file_read", path="a b").error


def test_a_name_that_looks_alike_does_not_lead_outside_the_roots(engine, root, tmp_path):
    (tmp_path / "outside").write_text("private")
    (root / "a\u202fb").symlink_to(tmp_path / "outside")
    assert "outside the workspace" in execute(engine, "file_read", path="a b").error
