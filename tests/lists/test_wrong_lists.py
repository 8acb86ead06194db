"""Pages on which something that is not the list looks much like it."""

import pytest

from tests.lists.pages import NAMES, PROSE, article, names_of, numbered, sections
from topkcrawler import extract

PEAKS = ["Carn Mor", "Stob Ban", "Ben Lui", "Sgurr Fiona", "Meall Garbh"]
DISTRICTS = ["Lochside", "Glenfield", "Westmark", "Northvale", "Strathmore"]
KETTLES = [
    f"{maker} {model}" for maker in ("Brindle", "Halcott", "Norrow") for model in ("Arc", "Go", "Duo", "Lux")
]
USES = ["For families", "For travel", "For tea lovers"]


@pytest.mark.parametrize(("concept", "names"), [("Peaks", PEAKS), ("Districts", DISTRICTS)])
def test_the_items_are_the_column_that_the_title_names(concept, names):
    rows = "".join(
        f"<tr><td>{district}<td>{peak}<td>{1200 - 37 * place} m"
        for place, (district, peak) in enumerate(zip(DISTRICTS, PEAKS, strict=True))
    )
    table = f"<table><tr><th>District<th>Peak<th>Height{rows}</table>"
    assert names_of(extract(article(table, f"The 5 Best {concept}"))) == names


@pytest.mark.parametrize("title", ["The 12 Best Kettles", "The Best Kettles of 2026"])
def test_sections_that_each_count_from_one_give_no_ranks(title):
    body = "".join(
        f"<h2>{use}</h2>{sections(numbered(KETTLES[4 * place : 4 * place + 4]), 'h3')}"
        for place, use in enumerate(USES)
    )
    record = extract(article(body, title))
    assert (names_of(record), record.ordering) == (KETTLES, "unnumbered")
    assert [item.attributes["section"] for item in record.items] == [use for use in USES for _ in range(4)]


@pytest.mark.parametrize("box", ["aside", "div"])
def test_a_shops_best_sellers_are_no_ranking(box):
    sellers = "".join(
        f"<li><a href='/p/{n}'>{name}</a> <span>£{20 + n}.99</span>" for n, name in enumerate(NAMES)
    )
    shelf = "".join(
        f"<div class=product><img src={n}.jpg><a href='/p/k{n}'>{name}</a><p>£{30 + n}.00</p>"
        "<button>Add to basket</button></div>"
        for n, name in enumerate(KETTLES)
    )
    page = (
        f"<title>Best Kettles | Buy Online at Homeware</title>"
        f"<{box}><h3>Best sellers</h3><ol>{sellers}</ol></{box}>"
        f"<main><h1>Kettles</h1><p>12 products</p><label>Sort by</label>{shelf}</main>"
    )
    assert extract(page) is None


@pytest.mark.parametrize("title", ["The 5 Best Kettles", "The Best Kettles of 2026"])
@pytest.mark.parametrize("mark", ["<span>Sponsored</span><h2>Tessel One</h2>", "<h2>Ad: Tessel One</h2>"])
def test_a_paid_entry_is_left_out(title, mark):
    cards = [f"<div class=card><h2>{name}</h2>{PROSE}</div>" for name in NAMES]
    cards.insert(2, f"<div class=card>{mark}{PROSE}</div>")
    assert names_of(extract(article("".join(cards), title))) == NAMES


def test_without_the_gate_any_title_will_do():
    page = article(sections(numbered(NAMES)), "Kitchen notes, week ending Sunday")
    assert extract(page) is None
    assert names_of(extract(page, gate=False)) == NAMES
    assert extract(article(PROSE * 3, "Kitchen notes"), gate=False) is None
