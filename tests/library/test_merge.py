from dataclasses import replace

import pytest

from tests.library.made import FEBRUARY, made, query
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.voting.fusion import merge
from topkcrawler.library.voting.vote_table import matrix

SEVEN = "Aster, Birch, Cedar, Dune, Elm, Fir, Gum"
REVIEW = "{0} took us an hour to set up, and {0} has served our sales team well ever since."
OTHER_REVIEW = "Small firms like {0} for its price, though support for {0} can be slow to answer."


def merged(library, *records, text="crm"):
    library.add(records)
    return merge(library, query(text), Aliases())


def scores(result):
    return {row.name: row.score for row in result.rows}


def test_scores_are_reciprocal_rank_fusion(library):
    result = merged(library, made("a.example", "Aster, Birch, Cedar"), made("b.example", "Dune, Birch CRM"))
    assert [(row.rank, row.name, row.sites) for row in result.rows] == [
        (1, "Birch", 2),
        (2, "Aster", 1),
        (2, "Dune", 1),
        (4, "Cedar", 1),
    ]
    assert scores(result) == pytest.approx(
        {"Birch": 2 * 61 / 62, "Aster": 1, "Dune": 1, "Cedar": 61 / 63}, abs=1e-4
    )
    assert result.rows[0].aliases == ["Birch CRM"]
    assert [(place.site, place.rank) for place in result.rows[0].appearances] == [
        ("a.example", 2),
        ("b.example", 2),
    ]


def test_a_site_has_one_vote(library):
    many = [made("a.example", "Aster, Cedar", path=str(number)) for number in range(5)]
    result = merged(library, *many, made("b.example", "Birch"), made("c.example", "Dune, Birch"))
    assert result.rows[0].name == "Birch"
    aster = next(row for row in result.rows if row.name == "Aster")
    assert (aster.score, aster.sites, len(aster.appearances)) == (1, 1, 5)


def test_saved_pages_without_a_site_each_have_a_vote(library):
    [row] = merged(library, made(None, "Aster", path="1"), made(None, "Aster", path="2")).rows
    assert (row.score, row.sites) == (2, 2)


def test_an_unnumbered_list_backs_its_items_equally(library):
    result = merged(library, made("a.example", "Aster, Birch, Cedar", ordering="unnumbered"))
    assert set(scores(result).values()) == {round((1 + 61 / 62 + 61 / 63) / 3, 4)}


def test_a_publisher_gets_no_vote_from_itself(library):
    result = merged(library, made("aster.com", "Aster CRM, Birch"), made("b.example", "Birch, Aster"))
    birch, aster = result.rows
    assert (aster.score, aster.sites, aster.self_listed, birch.self_listed) == (0.9839, 2, True, False)
    assert [place.site for place in aster.appearances if place.self_listed] == ["aster.com"]


@pytest.mark.parametrize(
    ("original", "other", "is_copy"),
    [
        ((SEVEN, REVIEW), (SEVEN, REVIEW), True),
        ((SEVEN, REVIEW), (SEVEN, REVIEW + " Really."), True),
        ((SEVEN, REVIEW), (SEVEN.replace("Cedar, ", ""), REVIEW), True),
        ((SEVEN, None), (SEVEN, None), True),
        ((SEVEN, REVIEW), (SEVEN, OTHER_REVIEW), False),
        ((SEVEN, REVIEW), (SEVEN.replace("Aster, Birch", "Birch, Aster"), REVIEW), False),
        ((SEVEN, None), (SEVEN.replace("Fir, Gum", "Gum, Fir"), None), False),
        (("Aster, Birch, Cedar", None), ("Aster, Birch, Cedar", None), False),
    ],
)
def test_a_copy_has_no_vote(library, original, other, is_copy):
    first = made("z.example", original[0], text=original[1])
    second = made("a.example", other[0], text=other[1], fetched_at=FEBRUARY)
    result = merged(library, second, first)
    assert result.rows[0].sites == (1 if is_copy else 2)
    expected = [("a.example", "a copy of https://z.example/list")] if is_copy else []
    assert [(left.record.site, left.reason) for left in result.left_out] == expected


def test_a_copy_does_not_launder_a_publishers_own_vote(library):
    own = made("aster.com", SEVEN, text=REVIEW, fetched_at=FEBRUARY)
    assert scores(merged(library, made("a.example", SEVEN, text=REVIEW), own))["Aster"] == 0


def test_a_saved_page_without_a_site_is_the_copy_though_it_came_first(library):
    published = made("a.example", SEVEN, text=REVIEW, fetched_at=FEBRUARY)
    result = merged(library, made(None, SEVEN, text=REVIEW), published)
    assert [source.site for source in result.sources] == ["a.example"]
    assert [left.reason for left in result.left_out] == ["a copy of https://a.example/list"]


def test_lists_of_something_else_are_left_out_with_a_reason(library):
    result = merged(
        library,
        made("a.example", "Aster, Birch"),
        made("misread.example", "Birch, Aster, Cedar", "Which CRM Is Best for Your Shop", "Shop"),
        made("tips.example", "Log calls, Clean data", "2 CRM Tips", "CRM Tips"),
        made("laptops.example", "Dune, Elm", "Best Laptops | CRM Weekly", "Laptops"),
        made("worst.example", "Aster, Birch", "The 2 Worst CRMs", criterion="Worst"),
    )
    assert [record.site for record in result.sources] == ["a.example", "misread.example"]
    assert sorted(left.reason for left in result.left_out) == [
        "it ranks CRM Tips",
        "it ranks Laptops",
        "it ranks the worst",
    ]
    for text, site in (("crm tips", "tips.example"), ("worst crms", "worst.example")):
        assert [record.site for record in merged(library, text=text).sources] == [site]


def test_only_the_newest_version_votes(library):
    old = made("a.example", "Aster")
    new = replace(made("a.example", "Birch"), fetched_at=FEBRUARY)
    assert list(scores(merged(library, old, new))) == ["Birch"]


def test_the_table_is_of_things_against_sources(library):
    result = merged(
        library,
        made("aster.com", "Aster, Birch CRM"),
        made("b.example", "Birch, Cedar", path="1"),
        made("b.example", "Birch", path="2", ordering="unnumbered"),
    )
    table = matrix(result, None, 10)
    assert [table.header(), *table.values()] == [
        [
            "rank",
            "name",
            "aliases",
            "score",
            "sites",
            "self_listed_on",
            "b.example",
            "aster.com",
            "b.example (2)",
            "share",
            "firsts",
        ],
        [1, "Birch", "Birch CRM", 1.9839, 2, "", 1, 2, "listed", 1.0, 1],
        [2, "Cedar", "", 0.9839, 1, "", 2, None, None, 0.5, 0],
        [3, "Aster", "", 0.0, 1, "aster.com", None, 1, None, 0.5, 0],
    ]
