import pytest

from tests.library.made import FEBRUARY, made, query
from topkcrawler.errors import InputError
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.brands.find_gaps import gaps
from topkcrawler.library.brands.market import Market
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import merge
from topkcrawler.library.voting.related import related_lists
from topkcrawler.library.voting.voters import Selection

LISTS = {
    record.site: record
    for record in (
        made("software", "Aster, Birch, Cedar", "Best Accounting Software", "Accounting Software"),
        made("tools", "Birch, Dune, Aster", "9 Accounting Tools", "Accounting Tools"),
        made(
            "apps",
            "Birch Accounting, Cedar",
            "Top Apps for Accounting",
            "Apps for Accounting",
            authors=["Jo"],
        ),
        made("accounting.com", "Aster, Birch, Elm", "Best Tax Software | Accounting.com", "Tax Software"),
        made("firms", "Fir, Gum", "Top Accounting Firms", "Accounting Firms"),
        made("rivals", "Birch, Cedar, Hazel", "3 Aster Alternatives", "Aster Alternatives"),
        made("gone", "Dune, Birch", "Best Accounting Platforms", "Accounting Platforms"),
        made("books", "Salt, Rye", "The Best Books for Cooks", "Books for Cooks"),
        made("publishers", "Ivy, Juniper", "Top Book Publishers", "Book Publishers"),
        made("book apps", "Kapok", "Best Book Apps", "Book Apps"),
        made("crms", "Larch", "Top 6 CRMs", "CRMs"),
        made("crm software", "Maple", "Best CRM Software", "CRM Software"),
    )
}
ACCOUNTING = {"software", "tools", "apps"}


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    with Library.open(tmp_path_factory.mktemp("voters") / "lists.db") as library:
        library.add(LISTS.values())
        library.mark_gone(LISTS["gone"].id, "It answers 404.", FEBRUARY)
        yield library


def selection(text=None, added=(), removed=()):
    ids = (tuple(LISTS[site].id for site in sites) for sites in (added, removed))
    return Selection(text and query(text), *ids)


def voting(library, *arguments, **options):
    return {record.site for record in merge(library, selection(*arguments, **options), Aliases()).sources}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("accounting software", ACCOUNTING),
        ("best accounting apps", ACCOUNTING),
        ("accounting firms", {"firms"}),
        ("books", {"books"}),
        ("book publishers", {"publishers"}),
        ("book apps", {"book apps"}),
        ("crm software", {"crms", "crm software"}),
        ("crm", {"crms", "crm software"}),
    ],
)
def test_lists_vote_by_their_concept(filled, text, expected):
    assert voting(filled, text) == expected


def test_no_list_is_left_out_in_silence_and_those_that_share_things_are_offered(filled):
    merged = merge(filled, query("accounting software"), Aliases())
    assert {left.record.site: left.reason for left in merged.left_out} == {
        "accounting.com": "it ranks Tax Software",
        "firms": "it ranks Accounting Firms",
        "gone": "it is gone since 2026-02-05",
    }
    [related] = related_lists(filled, merged, Aliases())
    assert (related.record.site, related.shared) == ("rivals", ["Birch", "Cedar"])


def test_the_user_adds_and_removes_lists(filled):
    assert voting(filled, "accounting software", ["rivals", "firms"], ["apps"]) == {
        "software",
        "tools",
        "rivals",
        "firms",
    }
    assert voting(filled, added=["books", "crms", "gone"]) == {"books", "crms"}
    with pytest.raises(InputError, match="no list with the id unknown"):
        merge(filled, Selection(removed=("unknown",)), Aliases())


def test_share_and_first_places(filled):
    rows = merge(filled, query("accounting software"), Aliases()).rows
    assert [(row.name, row.share, row.firsts) for row in rows[:2]] == [("Birch", 1, 2), ("Aster", 0.6667, 1)]


def test_gaps_are_the_lists_with_rivals_and_without_the_brand(filled):
    market = Market(filled, "Aster", selection("accounting software"), Aliases())
    assert (market.rivals[0].name, market.listed_in, len(market.lists)) == ("Birch", 2, 3)
    assert [(gap.site, gap.rivals, gap.authors) for gap in gaps(market)] == [
        ("apps", ["Birch", "Cedar"], ["Jo"])
    ]
    assert [gap.site for gap in gaps(Market(filled, "Cedar", selection(), Aliases(), ["dune"]))] == ["tools"]


@pytest.mark.parametrize("name", ["Aster", "aster.com"])
def test_alternatives_to_the_brand_are_marked_and_come_last(filled, name):
    rows = gaps(Market(filled, name, selection(), Aliases(), ["Birch", "Hazel"]))
    assert [(gap.site, gap.is_about_it) for gap in rows] == [("apps", False), ("rivals", True)]


def test_a_long_list_is_offered_for_three_shared_things(library):
    names = "Aster, Birch, Cedar, Dune, Elm, Fir, Gum, Hazel, Ivy, Juniper, Kapok, Larch, Maple"
    library.add(
        [made("a", "Cedar, Birch, Aster"), made("b", names, "13 Oak Alternatives", "Oak Alternatives")]
    )
    [related] = related_lists(library, merge(library, query("crm"), Aliases()), Aliases())
    assert related.record.site == "b"


def test_a_brand_that_no_list_names_has_the_leaders_for_rivals(filled):
    market = Market(filled, "Nutmeg", selection("accounting software"), Aliases())
    assert (market.rivals[0].name, {gap.site for gap in gaps(market)}) == ("Birch", ACCOUNTING)


def test_a_list_with_a_brands_product_is_no_gap_but_one_with_another_model_is(library):
    library.add([made("a.example", "Aster Go 14 Pro, Birch", "Best Laptops", "Laptops")])
    for name, count in (("Aster", 0), ("Aster Go 14", 1)):
        assert len(gaps(Market(library, name, Selection(query("laptops")), Aliases()))) == count
