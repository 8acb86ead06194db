import pytest

from tests.library.made import FEBRUARY, JANUARY, MARCH, made, query
from topkcrawler.items import Price
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.list_changes import changes
from topkcrawler.library.store import Library
from topkcrawler.tracking.webhook import summary


def crawl(library, time, names, **fields):
    library.add([made("a.example", names, fetched_at=time, **fields)])


def found(library, text=None, since=None, everything=False, last=False):
    rows = changes(library, text and query(text), Aliases(), since, everything, last)
    return [(row.name, row.direction, row.before, row.after) for row in rows]


def test_who_entered_left_or_moved(library):
    crawl(library, JANUARY, "Aster, Birch, Cedar, Dune")
    assert found(library) == []
    crawl(library, FEBRUARY, "Birch, Aster, Elm, Dune CRM")
    expected = [
        ("Birch", "up", 2, 1),
        ("Aster", "down", 1, 2),
        ("Elm", "entered", None, 3),
        ("Cedar", "left", 3, None),
    ]
    assert found(library) == found(library, "top crms") == expected
    assert found(library, "hotels") == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Gorse", [("Gorse", "entered", None, 2), ("Aster", "left", 1, None)]),
        ("Aster Sales Hub", [("Aster Sales Hub", "down", 1, 2)]),
    ],
)
def test_an_item_that_keeps_its_link_is_the_same_only_under_a_like_name(library, name, expected):
    for time, names, place in ((JANUARY, "Aster, Birch", 0), (FEBRUARY, f"Birch, {name}", 1)):
        record = made("a.example", names, fetched_at=time)
        record.items[place].url = "https://shop.example/offers/1"
        library.add([record])
    assert found(library) == [("Birch", "up", 2, 1), *expected]


def test_a_change_of_wording_does_not_hide_the_last_change_of_rank(library):
    crawl(library, JANUARY, "Aster")
    crawl(library, FEBRUARY, "Aster, Birch")
    crawl(library, MARCH, "Aster, Birch", text="{} now costs more.")
    [change] = changes(library, None, Aliases())
    assert (change.name, change.before_at, change.after_at) == ("Birch", JANUARY, FEBRUARY)


def test_since_compares_with_the_list_as_it_stood(library):
    for time, names in ((JANUARY, "Aster"), (FEBRUARY, "Aster, Birch"), (MARCH, "Aster, Birch, Cedar")):
        crawl(library, time, names)
    assert [row[0] for row in found(library)] == ["Cedar"]
    assert [row[0] for row in found(library, since="2025-01-01T00:00:00Z")] == ["Cedar", "Birch"]
    assert [row[0] for row in found(library, since=FEBRUARY)] == ["Cedar"]
    assert found(library, since=MARCH) == []


def test_nobody_leaves_or_enters_through_a_page_that_was_not_reached(library):
    crawl(library, JANUARY, "Aster, Birch, Cedar")
    crawl(library, FEBRUARY, "Aster", complete=False)
    assert found(library) == []
    crawl(library, MARCH, "Aster, Birch, Cedar")
    assert found(library) == []


def test_a_name_finds_its_own_latest_change_in_any_list(library):
    crawl(library, JANUARY, "Aster, Birch, Cedar, HubSpot CRM")
    crawl(library, FEBRUARY, "HubSpot CRM, Aster, Birch")
    crawl(library, MARCH, "HubSpot CRM, Birch, Aster")
    assert found(library, "HubSpot") == [("HubSpot CRM", "up", 4, 1)]
    assert found(library, "cedar") == [("Cedar", "left", 3, None)]


def test_nothing_moves_in_a_list_without_numbers(library):
    crawl(library, JANUARY, "Aster, Birch", ordering="unnumbered")
    crawl(library, FEBRUARY, "Cedar, Aster, Birch", ordering="unnumbered")
    assert found(library) == [("Cedar", "entered", None, 1)]


@pytest.mark.parametrize(
    ("concept", "old", "new", "changed"),
    [
        ("CRMs", "Salesforce", "Salesforce Sales Cloud", []),
        ("CRMs", "Pipedirve", "Pipedrive", []),
        ("Tools", "Sendinblue", "Brevo (formerly Sendinblue)", []),
        ("Kettles", "Swift Boil", "Swift Boil Copper", []),
        ("Phones", "Aster 16", "Aster 16 Pro", ["entered", "left"]),
        ("Software", "Zoho Desk", "Zoho Books", ["entered", "left"]),
    ],
)
def test_a_respelled_name_is_no_change(library, concept, old, new, changed):
    crawl(library, JANUARY, f"Birch, {old}", concept=concept)
    crawl(library, FEBRUARY, f"Birch, {new}", concept=concept)
    assert [row[1] for row in found(library)] == changed


def test_a_price_changes_only_where_both_are_known(library):
    prices = {
        JANUARY: [Price(10, "USD"), Price(5, "USD"), None, Price(9, "USD", "month")],
        FEBRUARY: [Price(12.5, "USD", "month"), Price(5, "USD", "month"), Price(7), Price(9, "USD", "year")],
    }
    for time, row in prices.items():
        record = made("a.example", "Aster, Birch, Cedar, Dune", fetched_at=time)
        for item, price in zip(record.items, row, strict=True):
            item.price = price
        library.add([record])
    assert found(library) == []
    assert found(library, everything=True) == [("Aster", "price", 10, 12.5), ("Dune", "price", 9, 9)]
    assert changes(library, None, Aliases(), everything=True)[0].detail == "10 USD → 12.50 USD per month"


def test_a_price_changes_with_what_it_pays_for(library):
    prices = {
        JANUARY: [Price(9, "USD", "month", "site"), Price(5, "USD", "month")],
        FEBRUARY: [Price(9, "USD", "month", "user", is_from=True), Price(5, "USD", "month", "user")],
    }
    for time, row in prices.items():
        record = made("a.example", "Aster, Birch", fetched_at=time)
        for item, price in zip(record.items, row, strict=True):
            item.price = price
        library.add([record])
    [change] = changes(library, None, Aliases(), everything=True)
    assert change.detail == "9 USD per month per site → from 9 USD per month per user"


def test_new_and_gone_lists_the_newest_first(library):
    first, gone, new = (
        made("a.example", "Aster"),
        made("b.example", "Birch, Aster"),
        made("c.example", "Birch", fetched_at=FEBRUARY),
    )
    library.add([first, gone, new])
    library.mark_gone(gone.id, "It answers 404.", MARCH)
    assert found(library) == []
    rows = changes(library, query("crm"), Aliases(), everything=True)
    assert [(row.site, row.change, row.after_at, row.detail) for row in rows] == [
        ("b.example", "list_gone", MARCH, "It answers 404."),
        ("c.example", "list_new", FEBRUARY, None),
    ]
    assert found(library, "aster", everything=True) == [("Aster", "list_gone", 2, None)]
    assert found(library, since=FEBRUARY, everything=True) == [(None, "list_gone", None, None)]
    library.add([made("b.example", "Birch, Aster", fetched_at="2026-04-01")])
    assert changes(library, None, Aliases(), MARCH, everything=True)[0].detail == "It is back."


def test_a_list_of_a_second_crawl_is_new_however_soon_it_comes(library):
    library.add([made("a.example", "Aster")])
    library.add([made("b.example", "Aster", fetched_at="2026-01-05T09:31:00Z")])
    with Library.open(library.path) as again:
        again.add([made("c.example", "Aster", fetched_at="2026-01-05T09:32:00Z")])
    assert [row.site for row in changes(library, None, Aliases(), everything=True)] == ["c.example"]


def test_an_absence_in_the_middle_of_a_period_shows(library):
    for time, names in ((JANUARY, "Aster, Birch"), (FEBRUARY, "Aster"), (MARCH, "Aster, Birch")):
        crawl(library, time, names)
    library.mark_gone(made("a.example", "Aster").id, "It answers 404.", "2026-04-01")
    crawl(library, "2026-05-01", "Aster, Birch")
    assert found(library, "birch", since=JANUARY, everything=True) == [
        ("Birch", "list_new", None, 2),
        ("Birch", "list_gone", 2, None),
        ("Birch", "entered", None, 2),
        ("Birch", "left", 2, None),
    ]


def test_since_a_day_starts_from_that_days_check(library):
    crawl(library, JANUARY, "Aster")
    crawl(library, FEBRUARY, "Aster, Birch")
    library.add([made("b.example", "Aster", fetched_at=FEBRUARY)])
    crawl(library, MARCH, "Aster, Birch, Cedar")
    assert found(library, since="2026-02-05T00:00:00Z", everything=True) == [("Cedar", "entered", None, 3)]
    for day in ("2026-01-05", "2025-06-01"):
        rows = changes(library, None, Aliases(), f"{day}T00:00:00Z", everything=True)
        assert [row.site for row in rows if row.change == "list_new"] == ["b.example"]


def test_last_is_only_what_the_latest_check_found(library):
    assert found(library, last=True) == []
    library.add([made("a.example", "Aster"), made("b.example", "Aster")])
    assert found(library, everything=True, last=True) == []
    crawl(library, FEBRUARY, "Aster, Birch")
    library.add([made("b.example", "Aster, Cedar", fetched_at=MARCH)])
    assert found(library, last=True) == [("Cedar", "entered", None, 2)]
    assert changes(library.as_of(FEBRUARY), None, Aliases(), last=True)[0].name == "Birch"
    crawl(library, "2026-04-01", "Aster, Birch")
    assert found(library, last=True) == []


def test_a_brands_name_finds_its_products_and_no_mere_word(library):
    for time, more in ((JANUARY, ""), (FEBRUARY, ", Wave Accounting, A wave of the hand")):
        crawl(library, time, f"Aster{more}", concept="Accounting Software")
    assert found(library, "Wave") == [("Wave Accounting", "entered", None, 2)]


def test_a_place_in_a_list_without_numbers_is_not_told_as_a_rank(library):
    crawl(library, JANUARY, "Aster, Birch", ordering="unnumbered")
    crawl(library, FEBRUARY, "Cedar, Birch", ordering="unnumbered")
    rows = changes(library, None, Aliases())
    assert [(row.ranked, row.summary) for row in rows] == [(False, "– → listed"), (False, "listed → –")]
    assert summary(rows, "2026-02-05", [], 0, None).splitlines()[1:] == [
        "• Cedar entered “The Best CRMs” (https://a.example/list)",
        "• Aster left “The Best CRMs” (https://a.example/list)",
    ]
