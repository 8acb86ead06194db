"""review-2/ holds kept pages, decisions and a model's replies, as the second release stores them."""

import shutil
from pathlib import Path

import pytest

from tests.review.pages import KETTLES, article, extractor, names_of, ranked, reviewer_with
from topkcrawler.decisions.decision import decided_record
from topkcrawler.decisions.saved import recall
from topkcrawler.library.review.cases import Ticks
from topkcrawler.library.review.decisions import decision_on, labelled_pages, recent_decisions, undo_decision
from topkcrawler.library.review.queue import queued
from topkcrawler.library.store import Library
from topkcrawler.llm.replies import JobReplies, LibraryReplies
from topkcrawler.page.addresses import record_id

CORRECTED, LOADED = map(record_id, ("https://corrected.example/", "https://loaded.example/list"))


@pytest.fixture
def library(tmp_path):
    shutil.copytree(Path(__file__).with_name("review-2"), tmp_path, dirs_exist_ok=True)
    with Library.open(tmp_path / "lists.db") as opened:
        yield opened


def test_a_doubtful_page_is_shown_with_its_guess(library):
    [page] = queued(library, "doubtful")
    case = reviewer_with().open(library, page.id)
    assert [item.name for item in case.items(Ticks(case.choices[0].numbers, {})).values()] == KETTLES


def test_a_decision_still_holds(library):
    ranking = ranked(article())
    decision = recall(decision_on(library, CORRECTED).saved, extractor(), ranking)
    assert names_of(decided_record(extractor(), ranking, decision)) == ["Aster", *KETTLES[1:4]]


def test_decisions_are_exported_and_undone(library):
    assert [each and each[0]["kind"] for each in labelled_pages(library)] == ["uncounted", "none", None]
    for decision in recent_decisions(library, 3):
        undo_decision(library, decision.number)
    assert names_of(library.get(CORRECTED)) == KETTLES
    assert names_of(library.get(LOADED)) == ["Aster CRM", "Birch", "Advert"]
    assert len(queued(library, "doubtful")) == 2


def test_replies_are_read(library, tmp_path):
    for store in (LibraryReplies(library), JobReplies(tmp_path)):
        assert store.get(bytes(32)) == '{"lines": [102, 105]}'
        store.close()
