"""What stands in or beside an item on real pages, and is no part of the field that it looks like."""

import pytest

from tests.content.marked import field, headings, read, sections
from topkcrawler.items import Price

VARIED = ["<p>One.</p>", "<p>One more.</p><p>Two.</p>"]
QUOTE = "It is the lightest tent that we have carried over the hills in ten long years."


@pytest.mark.parametrize(
    "ending",
    [
        "<p><b>Putting it all to work</b></p><p>Start on Monday.</p>",
        "<p><i>Ann Lee runs a shop in Leeds.</i></p>",
        "<p>Here is how they all compare:</p>",
        "<p>Any kitchen is better with one of these simple tools in it.</p>",
        "<p>Tags: kettles, tea and coffee</p>",
    ],
)
def test_what_follows_the_last_item_is_not_its_description(ending):
    assert field(sections(*VARIED, "<p>It is fast.</p>") + ending, "description")[-1] == "It is fast."


def test_a_bold_line_stays_where_other_items_have_one():
    page = sections("<p>One.</p><p><b>In the rain</b></p><p>Dry.</p>", *VARIED[1:], "<p>A.</p>")
    assert field(page + "<p><b>On the road</b></p><p>Steady.</p>", "description")[-1].endswith("Steady.")


def test_a_pull_quote_is_said_once():
    page = sections(f"<p>Ann agrees. {QUOTE}</p><blockquote>“{QUOTE}”</blockquote>", *VARIED)
    assert field(page, "description")[0] == f"Ann agrees. {QUOTE}"


def test_an_overview_is_the_whole_description():
    body = "<p>Overview: Tent {0} is light.</p><p>Best for: {1} and for {0} more.</p>"
    page = sections(*(body.format(n, QUOTE[:-1]) for n in range(3)))
    assert field(page, "description") == [f"Tent {n} is light." for n in range(3)]


def test_a_picture_after_the_list_is_not_the_last_items():
    page = sections(*VARIED, "<p>Three.</p>") + "<img src=/banner.jpg><h2>Call us</h2>"
    assert field(page, "image") == [None] * 3


def test_a_link_that_promotes_another_article_is_not_the_items():
    promotion = "<p><a href=/cats>Check out these ten cats that you should be feeding</a></p>"
    button = "<p><a href=/birch>View\n          on          Acme</a></p>"
    assert field(sections(promotion, button), "url") == [None, "https://example.com/birch"]


@pytest.mark.parametrize(
    ("line", "price"),
    [
        ("<span>10% OFF</span><a href=/a>$9.49 at Acme</a>", Price(9.49, "USD")),
        (
            "<a href=/a>$33 at Acme</a> <a href=/b>View on Big Shop</a> <a href=/c>View on Hut</a>",
            Price(33, "USD"),
        ),
        ("10% off sales of $100 or more", None),
        ("$20 off a $200 purchase", None),
    ],
)
def test_prices_among_offers(line, price):
    assert field(sections(f"<p>{line}</p>", *VARIED), "price")[0] == price


def test_a_plan_that_two_items_share_is_no_attribute():
    plans = [("Plus", "Max"), ("Plus", "Team"), ("Solo", "Duo"), ("Lite", "Full"), ("Home", "Work")]
    page = sections(*(f"<ul><li>{a}: $5 a month<li>{b}: $9 a month</ul>" for a, b in plans))
    assert field(page, "attributes") == [{}] * 5


def test_a_heading_over_attributes_is_none_itself():
    body = "<h3>Details</h3><ul><li>Features: {0}, {1}<li>Weight: {0} kg</ul>"
    items = read(sections(*(body.format(n, QUOTE * 2) for n in range(3))))
    assert list(items[0].attributes) == ["Features", "Weight"]


def test_a_shop_under_a_header_is_no_price():
    body = "<div>Retailer</div><div>Price</div><div>{}</div><div>$5</div>"
    items = read(sections(*map(body.format, ("Acme", "Hut", "Barn"))))
    assert [(item.attributes.get("Price"), item.price) for item in items] == [(None, Price(5, "USD"))] * 3


def test_buttons_in_cells_are_no_part_of_names_or_values():
    row = "<tr><td item>{0} <a href=/{0}>View at Acme</a><td>$5<br><a href=/{0}/buy>Check price</a>"
    items = read("<table><tr><th>Tent<th>Price" + "".join(map(row.format, ("Aster", "Birch"))) + "</table>")
    assert [(item.name, item.attributes) for item in items] == [
        (n, {"Price": "$5"}) for n in ("Aster", "Birch")
    ]
    assert items[0].url == "https://example.com/Aster"


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["Acme <a href=/w>Watch Ultra</a>", "Birch", "Cedar"], ["Acme Watch Ultra", "Birch", "Cedar"]),
        (["<a href=/a>Aster</a> (Health Care)", "Birch", "Cedar"], ["Aster", "Birch", "Cedar"]),
        (["Aster (2nd Gen)", "Birch", "Cedar"], ["Aster (2nd Gen)", "Birch", "Cedar"]),
        ([*(f"{n} tutoring platform" for n in "ABC"), *"DEFG"], [*"ABCDEFG"]),
    ],
)
def test_what_only_some_names_are_followed_by(lines, names):
    assert field(headings(*lines), "name", concept="tutoring platforms") == names


def test_badges_beside_an_award_are_no_attribute():
    card = "<div><div>{}</div><h2 item>{}</h2><p>It is {}.</p></div>"
    badged = "<div>On Sale</div><span>Lowest price this month</span> <span>Best {}</span>"
    page = card.format("Best Overall", "Aster", "light") + card.format("Best Budget", "Birch", "cheap")
    page += "".join(card.format(badged.format(a), n, a) for a, n in (("Used", "Cedar"), ("Large", "Elder")))
    assert [(item.award, item.attributes) for item in read(page)][2:] == [
        ("Best Used", {}),
        ("Best Large", {}),
    ]


@pytest.mark.parametrize(
    "aside",
    [
        "<p>A kettle on a stove (Jo Marsh/Getty Images)</p>",
        "<p>A kettle on a stove. Photo by Jo Marsh</p>",
        "<p>Source: The Kettle Institute of Leeds</p>",
        "<p>Read our <a href=/review>full review</a> to learn more.</p>",
        "<p>Advertisement - Continue Reading Below</p>",
    ],
)
def test_credits_adverts_and_pointers_are_no_description(aside):
    page = sections(f"<p>One.</p>{aside}<p>Two.</p>", "<p>Three.</p>", "<p>Four.</p>")
    assert field(page, "description")[0] == "One.\nTwo."
