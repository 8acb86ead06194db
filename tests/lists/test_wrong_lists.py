"""Pages on which something that is not the list looks much like it."""

import calendar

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


DIARY = [
    "Rain came in before breakfast and stayed all day, so the washing stayed in too.",
    "I walked to the post office and found it shut, with a note on the door about the boiler.",
    "Lunch was the end of the soup, which had improved since Sunday.",
    "Margaret rang about the hedge, and we agreed to leave it until the birds have gone.",
    "The afternoon went on letters, two of which I then decided not to send.",
    "By five the lane was under water at the bend, as it is every spring.",
    "We lit the stove early and the cat took the best chair without asking.",
    "Tomorrow is said to be brighter, but they said that yesterday as well.",
]


@pytest.mark.parametrize("title", ["A wet Tuesday", "Notes from home", "Deszczowy wtorek"])
@pytest.mark.parametrize("count", [3, 5, 8])
def test_without_the_gate_plain_paragraphs_are_no_list(title, count):
    paragraphs = "".join(f"<p>{text}</p>" for text in DIARY[:count])
    assert extract(f"<title>{title}</title><h1>{title}</h1>{paragraphs}", gate=False) is None


MONTHS = list(calendar.month_name)[1:]


@pytest.mark.parametrize("gate", [True, False])
@pytest.mark.parametrize(
    ("title", "headings"),
    [
        ("Best Time to Visit Lisbon: A Month-by-Month Guide", MONTHS),
        ("The Best Time to Visit Kenya in 2026", [f"Kenya in {month}" for month in MONTHS]),
        ("Best Season to See Iceland", ["Spring", "Summer", "Autumn", "Winter"]),
        ("The Best Way to Descale a Kettle", numbered(["Fill it", "Boil it", "Leave it", "Rinse it"])),
    ],
)
def test_a_title_that_asks_for_one_answer_has_no_list(title, headings, gate):
    assert extract(article(sections(headings), title), gate=gate) is None


def ranking_table(names, measure):
    rows = "".join(
        f"<tr><td>{rank}<td><a href='/wiki/{rank}'>{name}</a><td>{(90 - 4 * rank) * 1000:,}"
        for rank, name in enumerate(names, 1)
    )
    return f"<table><tr><th>Rank<th>Name<th>{measure}{rows}</table>"


def test_a_ranking_may_be_one_table():
    page = article(ranking_table(KETTLES, "Revenue"), "List of largest kettle makers by revenue")
    assert names_of(extract(page)) == KETTLES


@pytest.mark.parametrize(("measure", "names"), [("revenue", KETTLES[:6]), ("employees", KETTLES[6:])])
def test_of_several_tables_the_title_names_one(measure, names):
    tables = "".join(
        f"<h2>Largest by {each.lower()}</h2>{ranking_table(its_names, each)}"
        for each, its_names in (("Revenue", KETTLES[:6]), ("Employees", KETTLES[6:]))
    )
    assert names_of(extract(article(tables, f"List of largest kettle makers by {measure}"))) == names


@pytest.mark.parametrize("title", ["The 5 Best Kettles", "The Best Kettles of 2026"])
@pytest.mark.parametrize(
    "label", ["<small>Sponsored</small>", "<span class=tag>Ad</span>", "<em>Promoted</em>"]
)
@pytest.mark.parametrize(
    ("wrapper", "item"),
    [
        ("{}", "<h2>{name} {label}</h2>" + PROSE),
        ("<ul>{}</ul>", "<li><b>{name}</b> {label}" + PROSE),
        ("<table><tr><th>Kettle<th>Price{}</table>", "<tr><td>{name} {label}<td>£30"),
        (
            "<table><tr><th>Kettle<th>Size<th>Power<th>Price{}</table>",
            "<tr><td>{name}<td>1 l<td>2 kW<td>£30 {label}",
        ),
    ],
)
def test_a_label_in_an_entrys_own_line_marks_it_as_paid(title, label, wrapper, item):
    items = [item.format(name=name, label="") for name in NAMES]
    items.insert(2, item.format(name="Tessel One", label=label))
    assert names_of(extract(article(wrapper.format("".join(items)), title))) == NAMES


def test_a_word_of_a_name_is_no_label():
    headings = [
        "Ad</em> Astra",
        "Moon</em> Rising",
        "Gravity</em> Well",
        "Solaris</em> Nine",
        "Arrival</em> Day",
    ]
    record = extract(article(sections(f"<em>{each}" for each in headings), "The 5 Best Space Films"))
    assert (len(record.items), record.items[0].heading) == (5, "Ad Astra")
