"""Stores a crawled page: its copy, what the ranker alone read on it, and what a decision made of that."""

from dataclasses import replace

from topkcrawler.decisions.decision import Decision
from topkcrawler.decisions.saved import recall
from topkcrawler.extraction import Extractor
from topkcrawler.flow.state import PageState
from topkcrawler.flow.steps import Flow
from topkcrawler.items import TopKList
from topkcrawler.library.review import queue
from topkcrawler.library.review.decisions import StoredDecision, decision_for, insert_decision, ruling_of
from topkcrawler.library.review.learning import SiteLearner
from topkcrawler.library.storage.timeline import rebuild, store_correction, store_sighting
from topkcrawler.library.store import Library
from topkcrawler.lists.ranking import Ranking


def keep_crawled(
    library: Library, extractor: Extractor, page: PageState, learner: SiteLearner | None
) -> None:
    """A new decision, such as the language model's or one from `extract --item`, is stored too."""
    ranking, general, decision = page.ranking, page.general_ranking, page.decision
    assert ranking is not None and general is not None
    if (state := queue.state_of(ranking, decision, page.has_changed)) is None:
        queue.clear_doubt(library, library.list_id(queue.article_of(ranking)))
        return
    stored = decision_for(library, ranking)
    # The model may answer for a page whose items have changed, but it does not replace a person's decision.
    is_decided = decision and not (stored and stored.by == "person" and decision.by == "model")
    teachers = learner.decisions(library, ranking.found.pages[0].site) if learner else ()
    is_changed = general is not ranking and ranking.changed_by_site
    is_settled = (
        teachers and is_changed and ranking.best and not decision and (page.has_changed or not stored)
    )
    if not (is_decided or is_settled):
        queue.keep(library, _kept(page, ranking, decision, state))
        return
    kept = _kept(page, general, None, queue.state_of(general, None, False) or queue.State.DOUBTFUL)
    record = _record(extractor, page)
    undecided = _record(extractor, replace(page, ranking=general, decision=None))
    is_new = decision and not _is_stored(decision, stored, extractor, ranking)
    ruling = (
        ruling_of(extractor, ranking, decision, record, kept.verdict.complete)
        if decision and is_new
        else None
    )
    with library.writing() as connection:
        page_id = queue.keep(library, kept)
        if ruling:
            number = insert_decision(library, page_id, kept.title, ruling)
        else:
            number = stored.number if stored else teachers[-1]
        if undecided:
            store_sighting(connection, page_id, kept.seen_at, undecided)
        # On a page that has changed since its decision, the list is the ranker's, as taught by that decision.
        lines = None if page.has_changed and not decision else queue.line_keys(ranking)
        store_correction(connection, page_id, number, kept.seen_at, record, lines)
        rebuild(connection, page_id)
        queue.update_state(library, page_id)


def _kept(page: PageState, ranking: Ranking, decision: Decision | None, state: queue.State) -> queue.KeptPage:
    return queue.KeptPage.of(
        ranking,
        decision,
        state,
        hint=page.hint,
        complete=page.is_whole,
        fetched_at=page.fetched_at,
        allows_ai_input=page.allows_ai_input,
    )


def _record(extractor: Extractor, page: PageState) -> TopKList | None:
    Flow(extractor).build_record(copy := replace(page))
    return copy.record


def _is_stored(
    decision: Decision, stored: StoredDecision | None, extractor: Extractor, ranking: Ranking
) -> bool:
    known = recall(stored.saved, extractor, ranking) if stored and stored.by == decision.by else None
    return known is not None and list(known.lines) == list(decision.lines)
