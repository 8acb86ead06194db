from tests.library.made import FEBRUARY, JANUARY, MARCH, made, query
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.changes import changes


def crawl(library, time, names, **fields):
    library.add([made("a.example", names, fetched_at=time, **fields)])


def found(library, text=None, since=None):
    rows = changes(library, text and query(text), Aliases(), since)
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
    assert [row[0] for row in found(library, since="2025-01-01T00:00:00Z")] == ["Birch", "Cedar"]
    assert [row[0] for row in found(library, since=FEBRUARY)] == ["Cedar"]
    assert found(library, since=MARCH) == []


def test_nobody_leaves_or_enters_through_a_page_that_was_not_reached(library):
    crawl(library, JANUARY, "Aster, Birch, Cedar")
    crawl(library, FEBRUARY, "Aster", complete=False)
    assert found(library) == []
    crawl(library, MARCH, "Aster, Birch, Cedar")
    assert found(library) == []
