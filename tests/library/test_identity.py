"""Different lists never share a history, and a list that moves keeps its own."""

from dataclasses import replace
from itertools import permutations

import pytest

from tests.library.made import FEBRUARY, JANUARY, MARCH, made
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.list_changes import changes
from topkcrawler.page.addresses import canonical_url, record_id


def article(path, names, title="The Best CRMs", canonical=None, **fields):
    canonical = f"https://a.example/{canonical or path}"
    return made(
        "a.example", names, title, path=path, id=record_id(canonical), canonical_url=canonical, **fields
    )


def found(library):
    return [(row.name, row.change) for row in changes(library, None, Aliases(), everything=True)]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_articles_with_one_canonical_link_are_three_lists(library, order):
    articles = [
        article("crm", "Aster, Birch, Cedar"),
        article("free-crm", "Aster, Birch, Dune", "The Best Free CRMs", canonical="crm"),
        article("more", "Elm, Fir", canonical="crm"),
    ]
    for time in (JANUARY, FEBRUARY):
        library.add(replace(articles[place], fetched_at=time) for place in order)
    assert found(library) == []
    assert library.totals().lists == 3
    assert library.get(articles[0].id).url == articles[0].url
    assert all(library.get(record.id) == record for record in library.records())


@pytest.mark.parametrize(
    ("path", "canonical", "title"),
    [
        ("crm/", None, "The Best CRMs of 2027"),
        ("crm?sid=81ac", None, "Our Favourites"),
        ("crm;jsessionid=81AC", None, "Our Favourites"),
        ("amp/crm", "crm", "The Best CRMs of 2027"),
        ("p/123", "crm", "The Best CRMs of 2026"),
        ("crm", "blog", "Our Favourites"),
    ],
)
def test_another_spelling_of_its_address_is_the_same_list(library, path, canonical, title):
    library.add([first := article("crm", "Aster, Birch", "The Best CRMs of 2026")])
    library.add([article(path, "Aster, Birch, Cedar", title, canonical, fetched_at=FEBRUARY)])
    assert [record.id for record in library.records()] == [first.id]
    assert found(library) == [("Cedar", "entered")]


def test_a_list_that_moves_keeps_its_id_and_history(library):
    old = article("crm-2026", "Aster, Birch", "10 Best CRMs of 2026")
    new = article("crm-2027", "Aster, Cedar", "12 Best CRMs of 2027", fetched_at=FEBRUARY)
    library.add([old, new])
    library.follow_move(old.url, new.url, is_permanent=True)
    assert found(library) == [("Cedar", "entered"), ("Birch", "left")]
    assert library.get(new.id) == library.get(old.id) == replace(new, id=old.id)
    assert library.add([old, new, replace(new, fetched_at=MARCH)]) == {"known": 3}
    assert [version.first_seen for version in library.history(new.id)] == [JANUARY, FEBRUARY]


@pytest.mark.parametrize(
    ("new", "is_permanent"),
    [
        (article("kettles", "Elm, Fir", "The Best Kettles", fetched_at=FEBRUARY), True),
        (article("older", "Aster, Birch", fetched_at="2025-12-01"), True),
        (article("free", "Aster, Birch", "The Best Free CRMs", fetched_at=FEBRUARY), False),
    ],
)
def test_a_redirect_to_another_article_joins_nothing(library, new, is_permanent):
    library.add([old := article("crm", "Aster, Birch"), new])
    library.follow_move(old.url, new.url, is_permanent)
    assert [len(library.history(record.id)) for record in library.records()] == [1, 1]


def test_saved_pages_with_one_canonical_link_are_told_apart_by_their_content(library):
    for file, names, title, time in (
        ("one", "Aster, Birch", "The Best CRMs", JANUARY),
        ("two", "Elm, Fir", "The Best Kettles", JANUARY),
        ("one-again", "Aster, Cedar", "The Best CRMs of 2027", FEBRUARY),
        ("two", "Elm, Fir", "The Best Kettles", FEBRUARY),
    ):
        library.add([article("blog", names, title, url=f"file:///{file}.html", fetched_at=time)])
    assert (library.totals().lists, found(library)) == (2, [("Cedar", "entered"), ("Birch", "left")])


@pytest.mark.parametrize(
    ("path", "declared", "is_taken"),
    [
        ("blog/best-crms", "blog", False),
        ("en/guides/best-crms.html", "en/", False),
        ("best-crms/aster-air", "best-crms", True),
        ("p/12345/best-crms", "p/12345", True),
        ("crms/page/2", "crms", True),
        ("crms/slide-3", "crms", True),
        ("crms/amp", "crms", True),
    ],
)
def test_a_link_to_an_articles_section_is_not_its_canonical_address(path, declared, is_taken):
    url, link = f"https://a.example/{path}", f"https://a.example/{declared}"
    assert canonical_url(url, [link]) == (link if is_taken else url)
