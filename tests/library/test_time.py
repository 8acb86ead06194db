"""Checks, and the library as of an earlier time."""

from dataclasses import astuple

import pytest

from tests.library.made import FEBRUARY, JANUARY, MARCH, made, query
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.find_mentions import mentions
from topkcrawler.library.records import end_of_day
from topkcrawler.library.search.fulltext import match_names
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import merge


def checks(library):
    return [astuple(check) for check in library.checks()]


@pytest.fixture
def market(library):
    """Cedar leaves a.example in February, when b.example appears. That is gone in March."""
    library.add([made("a.example", "Aster, Cedar")])
    library.add(made(site, "Birch, Aster", fetched_at=FEBRUARY) for site in ("a.example", "b.example"))
    library.add([made("a.example", "Birch, Aster", fetched_at=MARCH)])
    library.mark_gone(made("b.example", "Birch").id, "It answers 404.", MARCH)
    return library


def test_a_load_makes_one_check_for_each_day_and_none_again(library):
    times = ["2026-01-05T18:00:00Z", FEBRUARY, JANUARY, "2026-01-05T12:00:00Z"]
    records = [made(f"{place}.example", "Aster", fetched_at=time) for place, time in enumerate(times)]
    library.add(records)
    with Library.open(library.path) as again:
        again.add(records)
    assert checks(library) == [(JANUARY, times[0]), (FEBRUARY, FEBRUARY)]


def test_a_crawl_is_one_check_over_midnight_and_over_its_processes(library):
    times = ["2026-01-05T23:59:00Z", "2026-01-06T00:10:00Z"]
    for place, time in enumerate(times):
        with Library.open(library.path) as process:
            process.start_check(f"2026-01-05T23:50:0{place}Z")
            process.add([made(f"{place}.example", "Aster", fetched_at=time)], just_seen=True)
    assert checks(library) == [("2026-01-05T23:50:00Z", times[1])]


def test_a_crawl_of_an_archive_makes_the_checks_of_its_days(library):
    library.start_check(MARCH)
    library.add([made("a.example", "Aster", fetched_at=time) for time in (JANUARY, FEBRUARY)], just_seen=True)
    assert checks(library) == [(JANUARY, JANUARY), (FEBRUARY, FEBRUARY)]


@pytest.mark.parametrize(
    ("day", "sites", "gone"),
    [
        ("2026-01-04", {}, 0),
        ("2026-01-05", {"Aster": 1, "Cedar": 1}, 0),
        ("2026-03-04", {"Birch": 2, "Aster": 2}, 0),
        ("2026-03-05", {"Birch": 1, "Aster": 1}, 1),
    ],
)
def test_answers_as_of_a_day(market, day, sites, gone):
    past = market.as_of(end_of_day(day))
    for name in ("Aster", "Birch", "Cedar"):
        assert len(mentions(past, name, Aliases())) == sites.get(name, 0)
    assert [row.name for row in merge(past, query("crm"), Aliases()).rows] == list(sites)
    assert (past.totals().lists, len(past.absences())) == (max(sites.values(), default=0), gone)


def test_the_past_knows_nothing_later(market):
    past = market.as_of(end_of_day("2026-02-20"))
    assert checks(past) == [(JANUARY, JANUARY), (FEBRUARY, FEBRUARY)]
    history = past.history(made("a.example", "Aster").id)
    assert [(each.first_seen, each.last_seen) for each in history] == checks(past)
    assert [(span.since, span.until) for span in past.spans([1])] == [(JANUARY, FEBRUARY), (FEBRUARY, None)]


def test_spans_do_not_grow_with_checks_that_find_nothing(market):
    assert [(span.row, span.since, span.until, span.is_gone) for span in market.spans([1, 2])] == [
        (1, JANUARY, FEBRUARY, False),
        (1, FEBRUARY, None, False),
        (2, FEBRUARY, MARCH, False),
        (2, MARCH, None, True),
    ]


def test_a_name_is_found_in_lists_that_have_lost_it_or_are_gone(market):
    assert (match_names(market, ["cedar"]), match_names(market.ever(), ["cedar"])) == ([], [1])
    assert (match_names(market, ["birch"]), match_names(market.ever(), ["birch"])) == ([1], [1, 2])
