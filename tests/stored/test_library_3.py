"""A library of schema version 3, which every later version must open whole. Never write it again."""

import shutil
from pathlib import Path

import pytest

from tests.library.made import FEBRUARY, JANUARY, MARCH
from tests.review.pages import KETTLES, article, crawl_page, names_of
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.list_changes import changes
from topkcrawler.library.review.decisions import undo_decision
from topkcrawler.library.storage.stored_seeds import SeedOptions, stored_seeds
from topkcrawler.library.store import Library
from topkcrawler.page.addresses import record_id

DECIDED = "https://a.example/kettles"
LINES = [*KETTLES[:4], "Our sponsor"]


@pytest.fixture
def library(tmp_path):
    with Library.open(shutil.copy(Path(__file__).with_name("library-3.db"), tmp_path)) as opened:
        yield opened


def test_its_checks_seeds_and_moved_list_are_kept(library):
    assert [check.ended_at for check in library.checks()] == [JANUARY, FEBRUARY, MARCH]
    assert stored_seeds(library) == {"https://a.example/": SeedOptions(2, 100, (), ("/private",), "h2")}
    found = changes(library, None, Aliases(), JANUARY, everything=True)
    assert [(row.name, row.change) for row in found] == [
        (None, "list_gone"),
        ("Hazel", "entered"),
        ("Gorse", "left"),
    ]
    assert library.list_id_at("https://b.example/2026/") == record_id("https://b.example/2025")


def test_its_decision_holds_in_a_crawl_and_can_be_undone(library):
    page = crawl_page(library, article(LINES), DECIDED, MARCH, "h2")
    assert names_of(page.record) == names_of(library.get(record_id(DECIDED))) == [*KETTLES[3:0:-1], "Aster"]
    undo_decision(library, 1)
    assert [names_of(version.record) for version in library.history(record_id(DECIDED))][-1] == LINES
