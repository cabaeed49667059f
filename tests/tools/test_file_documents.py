"""Reading what is not plain text, or is not named as it was typed."""

import base64
import functools
import io
import json
import random

import pypdf
import pytest
from PIL import Image

from tests.support import execute, full_output
from toolgist.text.notices import MASK
from toolgist_protocol import to_wire


def pdf(*texts, more=b""):
    font = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * n) for n in range(len(texts)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(texts)),
    ]
    for text in texts:
        stream = b"BT /F 12 Tf 9 9 Td (%s) Tj ET" % text.encode()
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]%s/Contents %d 0 R>>"
        objects.append(page % (font + more, len(objects) + 2))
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


def pictures(result):
    return [Image.open(io.BytesIO(base64.b64decode(part.data))) for part in result.attachments]


def test_sixteen_bits_of_grey_keep_their_shades(engine, root):
    image = Image.frombytes("I;16", (8200, 2), (b"\0\x20" * 4100 + b"\0\xc0" * 4100) * 2)
    [sent] = pictures(read(engine, root, "a.png", saved(image, "PNG")))
    assert [round(sent.getpixel((x, 0))[0] / 16) for x in (100, 1900)] == [2, 12]


@pytest.mark.parametrize("is_tall", [True, False])
def test_a_long_image_comes_in_parts_at_its_own_scale(engine, root, is_tall):
    image = Image.linear_gradient("L").resize((320, 18_000))
    image = image if is_tall else image.transpose(Image.Transpose.TRANSPOSE)
    start = read(engine, root, "a.png", saved(image, "PNG"))
    assert "parts 1-8 of 10" in start.llm_content and 'pages="9-"' in start.llm_content
    parts = pictures(start) + pictures(execute(engine, "file_read", path="a.png", pages="9-"))
    assert {min(part.size) for part in parts} == {320}
    assert sum(max(part.size) for part in parts) == 18_000 + 9 * 40
    shades = [part.getpixel((0, 0))[0] for part in parts]
    assert shades == sorted(set(shades))
    assert "has no part 11" in execute(engine, "file_read", path="a.png", pages="11").error


def test_a_huge_image_is_never_converted_whole(engine, root, monkeypatch):
    def convert(image, *rest):
        assert image.width * image.height < 5_000_000
        return real(image, *rest)

    data, real = saved(Image.new("1", (8900, 4000)), "PNG"), Image.Image.convert
    monkeypatch.setattr(Image.Image, "convert", convert)
    [sent] = pictures(read(engine, root, "a.png", data))
    assert (sent.size, sent.getextrema()) == ((2000, 899), ((0, 0),) * 3)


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


def test_a_pdf_gives_its_form_and_comments_and_names_the_rest(engine, root):
    notes = [
        b"/Subtype/Widget/T(name)/V(Ada)",
        b"/Subtype/Widget/Parent<</T(agreed)/V/Yes/Parent<</T(terms)>>>>",
        b"/Subtype/Widget/T(sizes)/V[(S)(M)]",
        b"/Subtype/Widget/T(phone)",
        b"/Subtype/Text/T(Reviewer)/Contents<FEFF00E9000D0078>",
        b"/Subtype/Ink",
        b"/Subtype/Link",
        b"/Subtype/Popup",
    ]
    more = b"/Annots[%s]" % b"".join(b"<<%s>>" % note for note in notes)
    assert read(engine, root, "a.pdf", pdf("Order", more=more)).llm_content == (
        "=== page 1 of 1 ===\nOrder\n--- comment by Reviewer ---\né\nx\n--- form ---\nname: Ada\n"
        "terms.agreed: Yes\nsizes: S, M\nphone: (empty)\n--- not shown: 1 mark, 1 link ---\n"
    )


def test_a_pdf_names_its_images_and_attached_files(engine, root):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(saved(Image.new("1", (9, 9)), "PDF")))
    writer.add_attachment("data.csv", b"1,2")
    writer.write(root / "a.pdf")
    shown = execute(engine, "file_read", path="a.pdf").llm_content
    assert "not shown: 1 image" in shown and "not shown: attached files" in shown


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
    assert "is JSON" in execute(engine, "file_edit", path="a.ipynb", old=": 4,", new="").error
    assert execute(engine, "file_edit", path="a.ipynb", old="1\\ny[", new="2\\nz[").success
    assert json.loads((root / "a.ipynb").read_text())["cells"][1]["source"] == "x = 2\nz[1]"


@pytest.mark.parametrize("layout", [{"indent": 1}, {}, {"indent": 2, "ensure_ascii": False}])
@pytest.mark.parametrize("new", ["print('\\n'.join(rows))", 'a = "é\\t"\n\tb = 2', ""])
@pytest.mark.parametrize("old", ["todo()", '"é"\ntodo()'])
def test_an_edited_cell_holds_the_text_as_given(engine, root, layout, old, new):
    def notebook(text):
        output = {"name": "stdout", "text": ["todo()\n"], "metadata": {"source": "todo()"}}
        cell = {"cell_type": "code", "outputs": [output], "source": text.splitlines(keepends=True)}
        return json.dumps({"cells": [CELLS[0], cell], "title": "é"}, **layout).encode()

    text = 'import os\n"é"\ntodo()\nend'
    (root / "a.ipynb").write_bytes(notebook(text))
    assert execute(engine, "file_edit", path="a.ipynb", old=old, new=new).error is None
    assert (root / "a.ipynb").read_bytes() == notebook(text.replace(old, new))


def test_an_edit_of_a_notebook_must_match_in_one_cell(engine, root):
    cells = [{"cell_type": "code", "source": source} for source in ("x = 1", "y", "x = 1")]
    (root / "a.ipynb").write_bytes(before := json.dumps({"cells": cells}).encode())
    edit = functools.partial(execute, engine, "file_edit", path="a.ipynb", new="z")
    assert "is in cells 1, 3" in edit(old="x = 1").error
    assert "was not found" in edit(old="y\nx = 1").error
    assert "edge of a cell" in edit(old="y\n").error
    assert (root / "a.ipynb").read_bytes() == before
    assert edit(old="x = 1", replace_all=True).success
    assert (root / "a.ipynb").read_bytes() == before.replace(b"x = 1", b"z")


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        ({"text/markdown": ["**4**"], "text/plain": "<IPython.Markdown object>"}, " ---\n**4**"),
        ({"text/html": "<b>4</b>", "text/plain": "<a.Styler at 0x7f>"}, " ---\n<b>4</b>"),
        ({"text/html": "<td>4", "text/plain": "0  4"}, " (text/html not shown) ---\n0  4"),
        ({"application/json": {"a": 4}, "text/plain": "<JSON object>"}, ' ---\n{"a": 4}'),
        ({"application/vnd.plotly.v1+json": {}}, " (application/vnd.plotly.v1+json not shown) ---"),
    ],
)
def test_a_rich_output_is_shown_or_named(engine, root, data, shown):
    notebook = json.dumps({"cells": [{"cell_type": "code", "outputs": [{"data": data}]}]})
    assert read(engine, root, "a.ipynb", notebook.encode()).llm_content.endswith(f"output{shown}\n")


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
