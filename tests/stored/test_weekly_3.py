"""What learning and the weekly check leave in a library of schema version 3. Never write it again."""

import json
import shutil
from pathlib import Path

import pytest

from tests.library.made import reader
from tests.review.pages import KETTLES, names_of, reviewer_with
from tests.server import Server, crawl, list_page
from topkcrawler.library.review.learning import SiteLearner, settled_by
from topkcrawler.library.review.queue import kept_page
from topkcrawler.library.storage.stored_seeds import SeedOptions, stored_seeds
from topkcrawler.library.store import Library
from topkcrawler.outcomes import Outcome
from topkcrawler.page.addresses import record_id
from topkcrawler.tracking.fetching import Fetched
from topkcrawler.tracking.list_check import Refresh

DECIDED, SETTLED, REFUSED = "https://hard.example/0", "https://hard.example/1", "https://other.example/1"


@pytest.fixture
def library(tmp_path):
    with Library.open(shutil.copy(Path(__file__).with_name("weekly-3.db"), tmp_path)) as opened:
        yield opened


def test_a_models_decision_and_the_page_that_it_settled_are_kept(library):
    records = [library.get(record_id(url)) for url in (DECIDED, SETTLED)]
    assert [(names_of(each), each.decided_by) for each in records] == [
        (KETTLES[:3], "model"),
        (KETTLES[:3], "ranker"),
    ]
    assert [page.url for page in settled_by(library, 1)] == [SETTLED]


def test_a_refused_page_gets_its_list_with_undo(library):
    assert (kept_page(library, record_id(REFUSED)).state, library.get(record_id(REFUSED))) == (
        "refused",
        None,
    )
    reviewer_with(SiteLearner(), min_confidence=0).undo(library, 2)
    assert library.get(record_id(REFUSED)).url == REFUSED


def test_a_list_that_was_missing_once_is_gone_the_second_time(library):
    assert stored_seeds(library) == {"https://hard.example/": SeedOptions(1, 50, render=True)}
    pages = {url: Fetched(url, Outcome.NO_LIST, "No list.", 200, names_left=0) for url in (DECIDED, SETTLED)}
    states = {each.url: each.state for each in Refresh(library, None, reader()).conclude(library, pages)}
    assert (states[DECIDED], states[SETTLED]) == ("unchecked", "gone")


def test_an_undelivered_message_goes_out_with_the_next_crawl(library, tmp_path):
    with Server({"/": list_page(), "/hook": "ok"}) as server:
        crawl(
            tmp_path,
            seeds=server.url(),
            settings={"TOPK_LIBRARY": library.path, "TOPK_WEBHOOK_URL": server.url("/hook")},
        )
    first = next(hit for hit in server.hits if hit.path == "/hook")
    assert json.loads(first.body)["text"] == "The check of 2026-01-05 failed."
