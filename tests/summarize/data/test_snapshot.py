"""A page snapshot, as Playwright's MCP server returns it."""

from tests.support import format_output

PRODUCT = """    - listitem [ref=e{n}0]:
      - link "Product {n} in blue" [ref=e{n}1] [cursor=pointer]:
        - /url: /products/{n}
      - button "Add to cart" [ref=e{n}2]
"""
PAGE = """### Page
- Page URL: http://localhost/shop
- Page Title: Shop
### Snapshot
```yaml
- generic [ref=e1]:
  - heading "All products" [level=1] [ref=e2]
  - list [ref=e3]:
{}  - heading "Checkout" [level=2] [ref=e4]
  - alert [ref=e5]:
    - paragraph [ref=e6]: The card was declined
  - textbox "Card number" [ref=e7]
  - list [ref=e8]:
{}```
"""


def summary(engine, **params):
    halves = ("".join(PRODUCT.format(n=n) for n in range(at, at + 200)) for at in (100, 300))
    return format_output(engine, PAGE.format(*halves), tool="browser_snapshot", **params)


def test_alerts_headings_and_controls_keep_their_refs(engine):
    result = summary(engine)
    assert result.metadata.summarizer == "snapshot"
    for said in (
        "- Page URL: http://localhost/shop\n",
        '- heading "All products" [level=1] [ref=e2]\n',
        '- heading "Checkout" [level=2] [ref=e4]\n- alert [ref=e5]:\n',
        '- paragraph [ref=e6]: The card was declined\n- textbox "Card number" [ref=e7]\n',
        "link ×400",
    ):
        assert said in result.llm_content


def test_intent_finds_an_element(engine):
    assert '"Product 377 in blue" [ref=e3771]' in summary(engine, intent="product 377").llm_content
