import pytest

from tests.content.marked import URL, entries_of, field, sections, taxonomy
from topkcrawler.content.processor import process
from topkcrawler.items import Title
from topkcrawler.page.document import Page

TEXTS = ["It is light.", "It is cheap.", "It is fast."]
BODIES = [f"<p>{text}</p>" for text in TEXTS]


@pytest.mark.parametrize(
    "ending",
    [
        "<h2>Our method</h2><p>We ran tests.</p>",
        "<h3>Conclusion</h3><p>Buy one.</p>",
        "<p>Any will serve you well. Price: $5.</p>",
        "<p><b>Final thoughts</b></p><p>Buy one.</p>",
        "<footer><p>About us</p></footer>",
        "<div class=comments><p>Great list</p></div>",
        "<div><div>Tags and topics of this story</div></div>",
    ],
)
def test_the_last_item_ends_before_what_follows_the_list(ending):
    assert field(sections(*BODIES) + ending, "description") == TEXTS


def test_the_last_item_may_be_longer_where_the_items_vary():
    page = sections("<p>One.</p>", "<p>One.</p><p>Two.</p>", "<p>A cat.</p><p>A dog.</p><p>A hen.</p>")
    assert field(page + "<p>So there you have it.</p>", "description")[-1] == "A cat.\nA dog.\nA hen."


@pytest.mark.parametrize(
    "intruder",
    [
        "<div class=ad-slot><img src=boots.jpg><p>Boots for $9. <a href=/boots>Buy now</a></p></div>",
        "<p>Advertisement</p>",
        "<aside><h2>Most read</h2><p>Ten cats.</p></aside>",
        "<p>Related: <a href=/cats>Ten cats that will amaze you.</a></p>",
        "<div class=share><a href='https://social.example/sharer.php?u=x'>Share Birch</a></div>",
        "<h2>Cheaper ones</h2><p>These cost less.</p>",
    ],
)
def test_nothing_leaks_in_from_between_the_items(intruder):
    page = sections(BODIES[0], BODIES[1] + intruder, BODIES[2])
    assert field(page, "description") == TEXTS
    assert field(page, "price") == field(page, "url") == field(page, "image") == [None] * 3


def test_an_item_goes_on_after_an_advert_and_under_its_subheadings():
    body = "<p>It is light.</p><div class=ad>Boots.</div><h3>In use</h3><p>" + "It lasts. " * 40 + "</p>"
    assert (
        field(sections(body, "<p>Cheap.</p>"), "description")[0]
        == "It is light.\n" + ("It lasts. " * 40).strip()
    )


@pytest.mark.parametrize(
    "item",
    [
        "<div><h2 item>{}</h2><p>{}</p></div>",
        "<div><div>7</div><header><h2 item>{}</h2></header><div><p>{}</p></div></div>",
        "<div><h2 item>{}</h2></div><div><p>{}</p></div>",
        "<details><summary item>{}</summary><p>{}</p></details>",
        "<dl><dt item>{}</dt><dd>{}</dd></dl>",
        "<ol><li item>{}</li></ol><p>{}</p>",
        "<p item><b>{}</b><br>{}</p>",
    ],
)
def test_each_layout_gives_each_item_its_own_text(item):
    items = "".join(item.format(*pair) for pair in zip(("Aster", "Birch", "Cedar"), TEXTS, strict=True))
    assert field(f"<main><p>We tried many.</p>{items}<p>Prices vary.</p></main>", "description") == TEXTS


def test_a_countdown_comes_back_in_rank_order():
    blocks = Page(sections(*BODIES), URL).blocks
    items, _ = process(blocks, entries_of(blocks)[::-1], Title("Best"), taxonomy())
    assert [item.description for item in items] == TEXTS[::-1]


def test_a_list_over_pages_takes_nothing_from_their_frames():
    def page(name, text, url):
        item = f"<h2 item><a href='{name}'>{name}</a></h2><p>{text}</p>"
        return Page(f"<div>Site news.</div><article>{item}</article><div>About us.</div>", url).blocks

    blocks = page("Aster", TEXTS[0], "https://example.com/1/") + page(
        "Birch", TEXTS[1], "https://example.com/2/"
    )
    items, _ = process(blocks, entries_of(blocks), Title("Best"), taxonomy())
    assert [(item.description, item.url) for item in items] == [
        (TEXTS[0], "https://example.com/1/Aster"),
        (TEXTS[1], "https://example.com/2/Birch"),
    ]
