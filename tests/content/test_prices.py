import pytest

from tests.content.marked import field, read, sections
from topkcrawler.content.prices.amounts import read_price
from topkcrawler.items import Price


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("$1,299.99", 1299.99, "USD"),
        ("1.299,00 €", 1299, "EUR"),
        ("1.050 €", 1050, "EUR"),
        ("1 299,50 zł", 1299.5, "PLN"),
        ("CHF 1’250.–", 1250, "CHF"),
        ("₹1,29,999", 129999, "INR"),
        ("Rs. 499", 499, "INR"),
        ("¥12,800", 12800, "JPY"),
        ("A$59", 59, "AUD"),
        ("CA$ 20", 20, "CAD"),
        ("$59 NZD", 59, "NZD"),
        ("R$ 1.999,90", 1999.9, "BRL"),
        ("20 EUR", 20, "EUR"),
        ("499 kr", 499, None),
        ("$.99", 0.99, "USD"),
        ("$1.2 million", 1_200_000, "USD"),
        ("$94K–$139K", 94_000, "USD"),
        ("£20–£35", 20, "GBP"),
        ("10–20 €", 10, "EUR"),
        ("From $9/month", 9, "USD"),
        ("Pack of 2 $20", 20, "USD"),
        ("$20 100 ml", 20, "USD"),
        ("Was £299, now £219", 219, "GBP"),
        ("£219 (was £299)", 219, "GBP"),
        ("RRP £299 £219", 219, "GBP"),
        ("$30 $20", 20, "USD"),
        ("$30 £20", 30, "USD"),
        ("Save $50: $149", 149, "USD"),
        ("$50 off, $149", 149, "USD"),
        ("20% off: 15,99 €", 15.99, "EUR"),
    ],
)
def test_the_current_price_of_a_text(text, amount, currency):
    assert read_price(text) == Price(amount, currency)


@pytest.mark.parametrize("text", ["", "4.5 stars", "$$$", "Was $20", "TRY IT", "2019"])
def test_texts_without_a_current_price(text):
    assert read_price(text) is None


@pytest.mark.parametrize(
    "body",
    [
        "<p><del>$30</del> <ins>$19.99</ins></p>",
        "<p>Price: <s>$30</s>$19.99</p>",
        "<div>$19<sup>99</sup></div>",
        "<div><sup>$</sup>19<sup>.99</sup></div>",
        "<div>Was</div><div>$30</div><div>Now</div><div>$19.99</div>",
        "<p>List price: $30</p><p>Sale price: $19.99</p>",
        "<p>Was: $30</p><p>Now: $19.99</p>",
        "<p>Shipping: $5</p><p>$19.99</p>",
        "<p>It beats rivals at $500.</p><a href=/buy>$19.99 at Acme</a>",
        "<p>It is sturdy, and it costs $19.99 in most shops that we checked.</p>",
        "<table><tr><th>Price (USD)<td>19.99</table>",
    ],
)
def test_an_items_price(body):
    assert field(sections(body, body), "price") == [Price(19.99, "USD")] * 2


@pytest.mark.parametrize(
    "body",
    [
        "<p>The firm raised $20 million last year and spent it on a new factory.</p>",
        "<p>Revenue: $7.7B</p>",
        "<p><del>$30</del> Sold out</p>",
        "<p>Price: on request</p>",
    ],
)
def test_sums_that_are_no_price(body):
    assert field(sections(body, body), "price") == [None, None]


def test_free_is_a_price():
    assert read(sections("<p>Price: Free</p>", "<p>Price: $5</p>"))[0].price == Price(0)
