"""history-2.db holds three crawls by the second release, and decisions. Never write it again."""

import shutil
from pathlib import Path

import pytest

from tests.library.made import FEBRUARY, JANUARY, MARCH
from tests.review.pages import KETTLES, names_of
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.list_changes import changes
from topkcrawler.library.review.decisions import recent_decisions, undo_decision
from topkcrawler.library.review.queue import queued
from topkcrawler.library.store import Library


@pytest.fixture
def library(tmp_path):
    with Library.open(shutil.copy(Path(__file__).with_name("history-2.db"), tmp_path)) as opened:
        yield opened


def histories(library):
    gone = library.absences()
    return {
        record.site.partition(".")[0]: [names_of(version.record) for version in library.history(record.id)]
        for record in library.records()
        if record.id not in gone and record.site != "shared.example"
    }


def found(library):
    return [(row.site, row.name, row.change) for row in changes(library, None, Aliases(), everything=True)]


def test_its_sightings_become_checks(library):
    assert [check.started_at for check in library.checks()] == [JANUARY, FEBRUARY, MARCH]


def test_its_decisions_keep_their_effect_and_reach_earlier_versions(library):
    assert histories(library) == {
        "grown": [["Aster", *KETTLES[1:3]], ["Aster", *KETTLES[1:4]]],
        "twice": [KETTLES[:3]],
        "accepted": [KETTLES],
        "doubtful": [KETTLES],
    }
    assert {record.decided_by for record in library.records() if record.site == "accepted.example"} == {
        "person"
    }
    assert found(library) == [("grown.example", KETTLES[3], "entered")]
    assert queued(library, "doubtful") == []


def test_undoing_them_restores_what_the_pages_said(library):
    while decisions := recent_decisions(library, 1):
        undo_decision(library, decisions[0].number)
    assert histories(library) == {
        "grown": [[*KETTLES[:3], "Our sponsor"], [*KETTLES[:4], "Our sponsor"]],
        **{site: [KETTLES] for site in ("twice", "accepted", "none")},
    }
    assert {record.decided_by for record in library.records() if record.site != "shared.example"} == {
        "ranker"
    }
    assert [page.url for page in queued(library, "doubtful")] == ["https://doubtful.example/"]


def test_articles_that_shared_an_id_are_separated(library):
    shared = [record for record in library.records() if record.site == "shared.example"]
    assert {record.title: len(library.history(record.id)) for record in shared} == {
        "The Best CRMs": 1,
        "The Best Herbs": 1,
    }
