import pytest

from tests.content.marked import URL, entries_of, field, read, sections, taxonomy
from topkcrawler.content.drafts import name_items
from topkcrawler.content.processor import process
from topkcrawler.items import Title
from topkcrawler.page.document import Page
from topkcrawler.page.grid import Tables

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


PARTS = {"Northern Fells": ("Ash", "Birk"), "Southern Fells": ("Cold", "Dun", "Eel")}


@pytest.mark.parametrize(
    ("part", "item", "step"),
    [
        ("<h2>{}</h2><p>They are steep.</p>{}", "<h3 item>{}. {}</h3><p>It is high.</p><h4>Route</h4>", 1),
        ("<h2>{}</h2>{}", "<h3 item>#{} {}</h3>", -1),
        ("<h2>{}</h2><h3>Our choice</h3><ol>{}</ol>", "<li item>{1}</li>", 1),
        ("<p><b>{}:</b></p><ol>{}</ol>", "<li item>{1}</li>", 1),
        ("<h2>{}</h2><table>{}</table>", "<tr><td>{}<td item>{}", 1),
    ],
)
def test_parts_that_are_numbered_afresh_give_their_items_a_section(part, item, step):
    body = "<h1>Best fells</h1>"
    for heading, names in PARTS.items():
        numbers = range(1, len(names) + 1)[::step]
        body += part.format(heading, "".join(map(item.format, numbers, names)))
    found = [(each.name, each.attributes.get("section")) for each in read(body)]
    assert found == [(name, heading) for heading, names in PARTS.items() for name in names]


def test_numbers_that_run_on_give_no_section():
    body = "<h2>North</h2><h3 item>1. Ash</h3><h3 item>2. Birk</h3><h2>South</h2><h3 item>3. Cold</h3>"
    assert field(body, "attributes") == [{}, {}, {}]


def test_names_alone_are_those_of_the_whole_items():
    blocks = Page(
        "<h2 item>Best overall: Ash</h2><p>High.</p><h2 item>Best value: Birk ($5)</h2>", URL
    ).blocks
    arguments = blocks, entries_of(blocks)[::-1], Title("Best")
    whole, named = process(*arguments, taxonomy())[0], name_items(*arguments, Tables(blocks), taxonomy())
    assert [item.name for item in named] == ["Birk", "Ash"]
    assert [(i.rank, i.heading, i.award) for i in named] == [(i.rank, i.heading, i.award) for i in whole]
