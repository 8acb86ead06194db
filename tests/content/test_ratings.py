import json

import pytest

from tests.content.marked import field, headings, read, sections
from topkcrawler.items import Rating

ICONS = "<i class='fa fa-star'></i>" * 4 + "<i class='fa fa-star-half-o'></i>"


@pytest.mark.parametrize(
    ("body", "value", "best"),
    [
        ("<p>4.5/5</p>", 4.5, 5),
        ("<p>9.2 out of 10</p>", 9.2, 10),
        ("<p>Rated 4,5 / 5.0 from 120 reviews</p>", 4.5, 5),
        ("<p>★★★★☆</p>", 4, 5),
        ("<p>★★★½</p>", 3.5, 5),
        ("<p>Rating: ★★★★★ (4.9/5 stars)</p>", 4.9, 5),
        ("<p>4.6 (1,204 reviews)</p>", 4.6, 5),
        ("<p>Rating: four stars</p>", 4, 5),
        ("<p>Our score: 8.7</p>", 8.7, 10),
        ("<p>Rating 4.2 (98 reviews)</p>", 4.2, 5),
        ("<p>Rating: G2 – 4.2</p>", 4.2, 5),
        ("<p>9.4 Excellent</p>", 9.4, 10),
        ("<p class=card-rating>4.8</p>", 4.8, 5),
        ("<p>It is popular, with a 4.7 rating on Trustpilot.</p>", 4.7, 5),
        ("<p>Rotten Tomatoes: 97%</p>", 97, 100),
        ("<div>AcmeScore:</div><div>7.8 /10</div>", 7.8, 10),
        ("<div>8.1</div><div>out of 10</div>", 8.1, 10),
        ("<div>83</div><div>Overall</div><p>It is fast.</p>", 83, 100),
        ("<p>Design: 5/5</p><p>G2 rating: 4.1/5</p><p>Overall score: 4.4/5</p>", 4.4, 5),
        ("<table><tr><th>Value<td>3/5<tr><th>Rating (out of 10)<td>4</table>", 4, 10),
        ("<p>After a month with it, we gave it 4 out of 5 stars.</p>", 4, 5),
        ("<div aria-label='4.7 out of 5 stars'></div><p>It is fast.</p>", 4.7, 5),
        (f"<div class=stars>{ICONS}</div><p>It is fast.</p>", 4.5, 5),
        (
            "<p itemscope><meta itemprop=ratingValue content=4><meta itemprop=bestRating content=10>Fast.",
            4,
            10,
        ),
    ],
)
def test_an_item_s_rating(body, value, best):
    assert field(sections(body, body), "rating") == [Rating(value, best)] * 2


@pytest.mark.parametrize(
    "body",
    [
        "<p>Rating:</p><ul><li>1<li>2<li>3<li>4<li>5</ul>",
        "<p>★★★★★</p>",
        "<p>" + "".join(f"<a class=star title='{n} stars'></a>" for n in range(1, 6)) + "Vote now.</p>",
        "<p>3 of 10</p>",
        "<p>Firmness: 6/10</p>",
        "<p>Temp rating: 20°F</p>",
        "<p>Credit score: 90</p>",
        "<p>Design: 4/5</p><p>Sound: 3/5</p>",
        "<div>Speed</div><div>4/5</div><div>Grip</div><div>3/5</div>",
        "<p>Opened: 4/5/2020</p>",
        "<p>It is a 5 star hotel with rave reviews.</p>",
        "<p>★ Top pick</p>",
        "<p>Bluetooth 5.3</p><p>4.8</p>",
    ],
)
def test_what_is_no_overall_rating(body):
    assert field(sections(body, body, body), "rating") == [None] * 3


def test_a_voting_widget_is_no_attribute():
    body = "<p>Rating:</p><ul><li>1<li>2<li>3<li>4<li>5</ul>"
    assert field(sections(body, body), "attributes") == [{}, {}]


def test_a_score_leaves_the_heading():
    items = read(headings("Aster — 8.7/10 — Best overall", "Birch — 8.2/10 — Best for tea"))
    assert [(item.name, item.rating) for item in items] == [
        ("Aster", Rating(8.7, 10)),
        ("Birch", Rating(8.2, 10)),
    ]


def test_an_item_s_place_is_no_rating():
    slides = "".join(f"<div><p>{n}/5</p><h2 item>Name</h2><p>Text.</p></div>" for n in range(1, 6))
    assert field(slides, "rating") == [None] * 5


def test_a_score_that_ends_an_item_is_not_the_next_one_s_number():
    page = sections(*(f"<p>Text.</p><p>{n}/5</p>" for n in (5, 3, 3, 1)))
    assert [rating.value for rating in field(page, "rating")] == [5, 3, 3, 1]


def test_structured_data_rates_the_items_that_it_names():
    nodes = [
        {"@type": "Article", "aggregateRating": {"ratingValue": 2}},
        {
            "@type": "Review",
            "itemReviewed": {"name": "Aster"},
            "reviewRating": {"ratingValue": "9", "bestRating": 10},
        },
        {"@type": "Product", "name": "Cedar", "aggregateRating": {"ratingValue": 4.25, "bestRating": "5"}},
    ]
    head = f"<script type=application/ld+json>{json.dumps({'@graph': nodes})}</script>"
    assert field(sections("", "", ""), "rating", head=head) == [Rating(9, 10), None, Rating(4.25, 5)]
