"""Has the language model settle a library's doubtful pages, from their kept copies."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import groupby

from topkcrawler.decisions.question import Question
from topkcrawler.library.review.cases import PageCase
from topkcrawler.library.review.decisions import store_decision
from topkcrawler.library.review.queue import QueuedPage, State, kept_page, queued
from topkcrawler.library.review.reviewer import Reviewer
from topkcrawler.library.store import Library
from topkcrawler.llm.causes import NoOpinion
from topkcrawler.llm.judge import ModelJudge
from topkcrawler.outcomes import Outcome


@dataclass(frozen=True, slots=True)
class Asked:
    """What became of a doubtful page. `decided_by` is "ranker" where its site's other answers settled it."""

    id: str
    url: str | None
    title: str
    outcome: str
    decided_by: str | None
    reason: str


async def ask_model(library: Library, reviewer: Reviewer, judge: ModelJudge) -> AsyncIterator[list[Asked]]:
    """Site by site. A page is not asked about once the answers on its site have settled it.

    Pages that have changed since a person decided them are left for that person.
    """
    waiting = [page for page in queued(library, "doubtful") if page.state is State.DOUBTFUL]
    for _, group in groupby(waiting, lambda page: page.site or page.id):
        pages, failures = list(group), {}
        # A later answer may unsettle a page that an earlier one, or a person's decision, had settled.
        while left := [page for page in pages if page.id not in failures and _waits(library, page)]:
            for page in left:
                if failure := await _ask(library, reviewer, judge, page):
                    failures[page.id] = failure
            reviewer.settle_site_of(library, pages[0].id)
            known = {page.id for page in pages}
            pages += [page for page in reviewer.reopened if page.id not in known]
        yield [_result(library, page, failures.get(page.id, "")) for page in pages]


def _waits(library: Library, page: QueuedPage) -> bool:
    return bool(library.value("SELECT state = ? FROM kept_pages WHERE id = ?", State.DOUBTFUL, page.id))


async def _ask(library: Library, reviewer: Reviewer, judge: ModelJudge, page: QueuedPage) -> str | None:
    """Why the page got no answer, if it needed one."""
    if reviewer.learner and reviewer.learner.decisions(library, page.site):
        reviewer.learner.settle_page(library, reviewer.flow, page.id)
    if not _waits(library, page):
        return None
    if not isinstance(case := reviewer.open(library, page.id), PageCase):
        return "a feed has a later version of its list"
    try:
        decision = await judge.decide(Question.about(case.ranking), case.kept.verdict.allows_ai_input)
    except NoOpinion as failure:
        return str(failure.cause)
    store_decision(library, case.id, case.title, case.result_of(decision))
    return None


def _result(library: Library, page: QueuedPage, failure: str) -> Asked:
    kept, record = kept_page(library, page.id), library.get(page.id)
    judge: str | None
    if kept and kept.state is State.SETTLED:
        outcome, judge, reason = (
            Outcome.EXTRACTED,
            "ranker",
            "The answers on its site's other pages settled it.",
        )
    elif failure:
        outcome, judge, reason = Outcome.DOUBTFUL, None, f"No second opinion: {failure}."
    elif record and not library.periods(page.id)[-1].reason:
        outcome, judge, reason = Outcome.EXTRACTED, "model", f"A list of {len(record.items):,} items."
    else:
        outcome, judge, reason = Outcome.NO_LIST, "model", "No list: the language model found none."
    return Asked(page.id, page.url, page.title, outcome.value, judge, reason)
