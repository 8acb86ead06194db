"""Stores a crawled page: its copy, what the ranker alone read on it, and what a decision made of that."""

from dataclasses import replace

from topkcrawler.decisions.decision import Decision
from topkcrawler.decisions.saved import recall
from topkcrawler.flow.state import PageState
from topkcrawler.flow.steps import Flow
from topkcrawler.library.review import queue
from topkcrawler.library.review.decisions import (
    StoredDecision,
    decision_for,
    decision_result,
    insert_decision,
)
from topkcrawler.library.review.learning import SiteLearner
from topkcrawler.library.storage.timeline import rebuild, store_correction, store_sighting
from topkcrawler.library.store import Library
from topkcrawler.lists.ranking import Ranking


def keep_crawled(library: Library, flow: Flow, page: PageState, learner: SiteLearner | None) -> None:
    """A new decision, such as the language model's or one from `extract --item`, is stored too."""
    ranking, general, decision = page.ranking, page.general_ranking, page.decision
    assert ranking is not None and general is not None
    if not (page.has_changed or queue.state_of(page)):
        queue.clear_doubt(library, library.list_id(queue.article_of(ranking)))
        return
    stored = decision_for(library, ranking)
    # The model may answer for a page whose items have changed, but it does not replace a person's decision.
    is_decided = decision and not (stored and stored.saved.by == "person" and decision.by == "model")
    site_decisions = learner.decisions(library, ranking.found.pages[0].site) if learner else ()
    is_changed = general is not ranking and ranking.changed_by_site
    is_settled = (
        site_decisions and is_changed and ranking.best and not decision and (page.has_changed or not stored)
    )
    if not (is_decided or is_settled):
        queue.keep(library, queue.KeptPage.of(page))
        return
    plain = replace(page, ranking=general, decision=None, has_changed=False)
    kept, record, undecided = (
        queue.KeptPage.of(plain),
        queue.record_of(flow, page),
        queue.record_of(flow, plain),
    )
    is_new = decision and not _is_stored(decision, stored, flow, ranking)
    result = decision_result(flow, page, record) if is_new else None
    with library.writing() as connection:
        page_id = queue.keep(library, kept)
        if result:
            number = insert_decision(library, page_id, kept.title, result)
        else:
            number = stored.number if stored else site_decisions[-1]
        if undecided:
            store_sighting(connection, page_id, kept.seen_at, undecided)
        # On a page that has changed since its decision, the list is the ranker's, as taught by that decision.
        lines = None if page.has_changed and not decision else queue.line_keys(ranking)
        store_correction(connection, page_id, number, kept.seen_at, record, lines)
        rebuild(connection, page_id)
        queue.update_state(library, page_id)


def _is_stored(decision: Decision, stored: StoredDecision | None, flow: Flow, ranking: Ranking) -> bool:
    known = (
        recall(stored.saved, flow.extractor, ranking) if stored and stored.saved.by == decision.by else None
    )
    return known is not None and list(known.lines) == list(decision.lines)
