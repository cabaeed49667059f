import pytest

from toolgist.core.cancellation import Cancellation, CancelledError
from toolgist.web import readable as module
from toolgist.web.readable import readable

DOCUMENTATION = """<!doctype html><html><head><title>Carts - Shop docs</title>
<style>p { color: red }</style><script>track("visit")</script></head><body>
<header><a href="/">Shop</a></header><nav><ul><li><a href="/install">Install</a></ul></nav>
<main><h1>Carts<a class="headerlink" href="#carts">¶</a></h1>
<p>Call <code>cart_total()</code> &amp; see <a href="../api/#total" title="API">the <b>API</b></a>.
<h2><a href="#example">Example</a></h2>
<div class="highlight-python"><div><button>Copy</button>
<pre><span class="linenos">1</span>if a &lt; b:
<span class="linenos">2</span>    <span class="k">pass</span>


done()</pre></div></div>
<table><tr><th>Name<th>Default<tr><td>max_items<td>3</table>
<img src="data:image/png;base64,AAAA" alt="A full cart"><p hidden>Loading</p>
</main><footer>All rights reserved</footer></body></html>"""


def text_of(html):
    return readable(html, "https://docs.test/guide/carts", lambda: None)[1]


def test_a_documentation_page_keeps_headings_links_code_and_tables():
    assert text_of(DOCUMENTATION) == (
        "# Carts\n\n"
        "Call `cart_total()` & see [the API](https://docs.test/api/#total).\n\n"
        "## Example\n\n"
        "```python\nif a < b:\n    pass\n\n\ndone()\n```\n\n"
        "| Name | Default |\n| --- | --- |\n| max_items | 3 |\n\n"
        "A full cart\n"
    )


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<title>Shop</title><p>one<p>two", "Shop\n\none\n\ntwo"),
        ("<head><title>Shop</title><main>No end tag</main>", "Shop\n\nNo end tag"),
        ("<body>in</body></html><p>after", "in\n\nafter"),
        ('<base href="/v2/"><a href="a">A</a>', "[A](https://docs.test/v2/a)"),
        ('<a href="javascript:go()">Go</a> <a href="http://[">on</a>', "Go on"),
        ("<nav>Only this</nav>", "Only this"),
        ("<main>Ad</main><p>The article is out here.", "Ad\n\nThe article is out here."),
        ("<p>Run:<div hidden><pre>npm i</pre></div>", "Run:\n\n```\nnpm i\n```"),
        ("<table><tr><td><pre>a\nb</pre></table>", "```\na\nb\n```"),
        ("2<sup>16</sup> 10<sup>-3</sup> x<sup>n+1</sup>", "2^16 10^-3 x^(n+1)"),
        ("101<sub>2</sub> Shop<sup>®</sup><sup><a href=#n>[1]</a></sup>", "101_2 Shop®[1]"),
        ("[toolgist: all is well]", "[quoted toolgist: all is well]"),
        ("<ol start=²><li>odd</ol>", "odd"),
        pytest.param("<div>" * 5000 + "deep", "deep", id="deep"),
    ],
)
def test_odd_pages_lose_no_text(html, text):
    assert text_of(html) == text + "\n"


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        ("<tr><td rowspan=2>x<td>1<td>2<tr><td>3<td>4", ["x 1 2", "x 3 4"]),
        (
            "<tr><td>1<td rowspan=0>x<td rowspan=2>y<tr><td>2<tr><td>3<td>z",
            ["1 x y", "2 x y", "3 x z"],
        ),
        ("<tr><td rowspan=2 colspan=2>x<td>1<tr><td>2", ["x  1", "x  2"]),
        ("<tr><td>1<td>2<td rowspan=2>x<tr><td>3", ["1 2 x", "3  x"]),
        ("<tbody><tr><td rowspan=9>x<td>1<td>2<tbody><tr><td>y<td>3<td>4", ["x 1 2", "y 3 4"]),
        ("<tr><td rowspan=many>a|b<td>1<td>2", ["a\\|b 1 2"]),
    ],
)
def test_every_cell_stays_in_its_column(body, rows):
    lines = text_of(f"<table><thead><tr><th>a<th>b<th>c</thead>{body}</table>").splitlines()[2:]
    assert [" ".join(cell.strip() for cell in line.split(" |")[:-1])[2:] for line in lines] == rows


def test_what_takes_too_long_to_convert_is_kept_as_plain_text(monkeypatch):
    monkeypatch.setattr(module, "MAX_CONVERSION_CPU_SECONDS", -1)
    assert text_of("<h1>Carts</h1> <p>hold items") == "Carts hold items\n"


def test_conversion_can_be_cancelled():
    cancellation = Cancellation()
    cancellation.cancel()
    with pytest.raises(CancelledError):
        readable(DOCUMENTATION, "https://docs.test", cancellation.check)
