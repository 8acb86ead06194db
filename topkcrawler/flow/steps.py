"""The steps, in their order. `extract()`, archives, workers and the Scrapy pipelines all drive these."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from topkcrawler.content.images.select_image import point_to_saved_pictures
from topkcrawler.decisions.decision import decided_record, is_complete, is_in_doubt
from topkcrawler.decisions.saved import recall
from topkcrawler.errors import LimitError
from topkcrawler.extraction import Extractor
from topkcrawler.flow import needs
from topkcrawler.flow.needs import Asking, Need
from topkcrawler.flow.rendered import embedded_font_sizes, is_rendered
from topkcrawler.flow.state import PageState
from topkcrawler.lists.multipage.scripted import may_load_more, may_need_scripts
from topkcrawler.lists.multipage.series import MAX_PAGES, Series
from topkcrawler.lists.ranking import Ranking
from topkcrawler.lists.site_weights import SiteWeights
from topkcrawler.outcomes import CUT_OFF, Ending, Outcome
from topkcrawler.page.addresses import without_credentials
from topkcrawler.page.document import Page
from topkcrawler.page.pagination import page_key
from topkcrawler.page.tree import Element

logger = logging.getLogger(__name__)

Step = Callable[["Flow", PageState], Asking[None] | None]
Answer = Callable[[Need[Any]], object]


class Flow:
    """Takes pages through the steps. One serves a whole crawl, so that a list's pages are walked once."""

    def __init__(self, extractor: Extractor) -> None:
        self.extractor = extractor
        self._walked: dict[int, Outcome] = {}
        """The outcome of the walk that each page was part of, by the hash of the page's key."""

    def run(self, state: PageState, answer: Answer, steps: Iterable[Step] | None = None) -> PageState:
        """Drive all steps, or the given ones, with a function that answers their needs. Raises LimitError."""
        running, reply = self.start(state, STEPS if steps is None else steps), None
        while need := next_need(running, reply):
            reply = answer(need)
        return state

    def start(self, state: PageState, steps: Iterable[Step]) -> Asking[None]:
        """The steps as a generator, which a driver advances with `next_need`."""
        for step in steps:
            if not state.is_finished and (asking := step(self, state)):
                yield from asking

    def check_title(self, state: PageState) -> None:
        """The title gate. It needs the page's tree only for a hint, and checks no page twice."""
        if state.title is None and not state.is_finished:
            state.title = self.extractor.read_title(state.page, state.hint)
            state.is_finished = state.title is None

    def find_candidates(self, state: PageState) -> None:
        if state.title:
            state.candidates = self.extractor.find_candidates(
                [state.page, *state.further_pages],
                state.title,
                state.hint,
                state.partial,
                with_rivals=state.with_rivals,
            )

    def rank(self, state: PageState) -> None:
        if state.candidates:
            state.ranking = self.extractor.rank(state.candidates)

    def follow_pages(self, state: PageState) -> Asking[None]:
        """Fetch the further pages of a list that goes on, and rank it over them all."""
        if (alone := state.ranking) is None:
            return
        [page] = alone.found.pages
        series = self.extractor.series(page, alone.found.title, state.hint, alone)
        if not (series.may_go_on and page.url):
            state.ranking, state.complete = series.conclude()
            return
        # A crawl meets a list's pages at about the same time. If each began a walk of its own, a slideshow
        # of 50 pages would cost 2,500 requests.
        yield from needs.LockSite()
        walked = self._walked.get(_key(page))
        if walked is Outcome.EXTRACTED or (walked is Outcome.DOUBTFUL and not alone.best):
            state.end_early(Ending(Outcome.DUPLICATE, "The page is part of a list that has been read."))
        elif walked:
            state.ranking, state.complete = series.alone()
        else:
            failure = yield from _walk(series, state, with_scripts=is_rendered(page))
            state.ranking, state.complete = series.conclude()
            state.defect = state.defect or (None if state.complete else failure)
            self._remember_walk(series.pages, state.ranking)

    def run_scripts(self, state: PageState) -> Asking[None]:
        """Run the scripts of a page that lacks its list or a part of it, and rank what they built."""
        ranking = state.ranking
        if ranking is None or len(state.pages) > 1 or is_rendered(state.page):
            return
        if not (yield from needs.HasBrowser()):
            return
        series = self.extractor.series(state.page, ranking.found.title, state.hint, ranking)
        if not (may_need_scripts(ranking, series.as_part) or may_load_more(ranking)):
            return
        page = yield from needs.RunScripts(state.page)
        if isinstance(page, Ending):
            state.defect, state.complete = page, False
        elif page:
            defect = state.defect if state.defect and state.defect.cause == CUT_OFF else None
            scripted = replace(state, page=page, title=ranking.found.title, defect=defect)
            yield from self.start(scripted, _RANKING_STEPS)
            state.defect = scripted.defect
            if scripted.early_ending:
                state.end_early(scripted.early_ending)
            elif (scripted.ranking and scripted.ranking.best) or not ranking.best:
                state.ranking, state.complete = scripted.ranking, scripted.complete

    def compare_font_sizes(self, state: PageState) -> Asking[None]:
        """Rank a close call again, with the font sizes that a browser computes."""
        if state.ranking is None or not (state.ranking.close_call or all(map(is_rendered, state.pages))):
            return
        sizes: dict[Element, float] = {}
        for page in state.pages:
            measured = (
                embedded_font_sizes(page) if is_rendered(page) else (yield from needs.MeasureFonts(page))
            )
            if measured is None or isinstance(measured, Ending):
                state.defect = state.defect or measured
                return
            sizes.update(measured)
        if sizes:
            state.font_sizes = sizes
            state.ranking = replace(self.extractor.rank(state.ranking.found, sizes), rendered=True)

    def apply_site_weights(self, state: PageState) -> Asking[None]:
        """Rank the page again with what the decisions on its site's other pages have taught."""
        if state.ranking:
            self.rank_for_site(state, (yield from needs.LoadSiteWeights(state.pages[0])))

    def rank_for_site(self, state: PageState, weights: SiteWeights | None) -> None:
        if (general := state.ranking) is None or weights is None:
            return
        own = replace(
            self.extractor.rank(general.found, state.font_sizes, weights), rendered=general.rendered
        )
        state.reranked, state.ranking = (general, own), own
        if own.changed_by_site and own.best:
            state.complete = is_complete(self.extractor, general, own, state.complete)

    def apply_saved_decision(self, state: PageState) -> Asking[None]:
        """Apply the stored decision on the page, as long as its items are the same."""
        if state.ranking and not state.decision and (saved := (yield from needs.LoadDecision(state.ranking))):
            state.decision = recall(saved, self.extractor, state.ranking)
            if state.decision is None and saved.by == "person" and not state.defect:
                state.has_changed = True
                state.remarks.append("Its items have changed since a person decided it, so it awaits review.")

    def ask_language_model(self, state: PageState) -> Asking[None]:
        """Get a second opinion where the ranker is unsure. It replaces an earlier one of any model."""
        is_final = state.decision and state.decision.by == "person"
        if state.ranking and is_in_doubt(state.ranking) and not (is_final or state.is_unread):
            answer = yield from needs.AskModel(state.ranking)
            if not isinstance(answer, str):
                state.decision = answer or state.decision
            elif not state.decision:
                state.remarks.append(f"No second opinion: {answer}.")

    def keep_page(self, state: PageState) -> Asking[None]:
        if state.ranking and not state.is_unread:
            yield from needs.KeepPage(state)

    def build_record(self, state: PageState) -> None:
        """Only this step finishes a page that has no list, so that the steps before it may still find one."""
        if (ranking := state.ranking) is None:
            return
        if state.decision:
            record = decided_record(self.extractor, ranking, state.decision, state.fetched_at, state.is_whole)
        else:
            record = self.extractor.build_record(ranking, state.fetched_at, state.is_whole)
        if record:
            point_to_saved_pictures(record, state.pages)
        state.record, state.is_finished = record, True

    def _remember_walk(self, pages: Sequence[Page], ranking: Ranking) -> None:
        joined = ranking.found.pages
        if (ranking.best or ranking.doubtful) and len(joined) > 1:
            outcome = Outcome.EXTRACTED if ranking.best else Outcome.DOUBTFUL
            self._walked.update(dict.fromkeys(map(_key, joined), outcome))
        elif len(pages) > 2 and not ranking.best:
            self._walked.update(dict.fromkeys(map(_key, pages), Outcome.NO_LIST))


_RANKING_STEPS: Sequence[Step] = (Flow.find_candidates, Flow.rank, Flow.follow_pages)
STEPS: Sequence[Step] = (
    Flow.check_title,
    *_RANKING_STEPS,
    Flow.run_scripts,
    Flow.compare_font_sizes,
    Flow.apply_site_weights,
    Flow.apply_saved_decision,
    Flow.ask_language_model,
    Flow.keep_page,
    Flow.build_record,
)


def run_flow(extractor: Extractor, page: Page, answer: Answer = lambda _: None) -> PageState:
    """All steps for one page. Without `answer`, it has no further pages, browser or decisions."""
    return Flow(extractor).run(PageState(page=page), answer)


def next_need(running: Asking[None], answer: object) -> Need[Any] | None:
    """Send the answer to the last need, and run until the next. None when the steps are done."""
    try:
        return running.send(answer)
    except StopIteration:
        return None


def _walk(series: Series, state: PageState, with_scripts: bool) -> Asking[Ending | None]:
    """Give the series the pages that it asks for. Returns the first failure among them."""
    walk, page, failure = series.walk(), None, None
    with suppress(StopIteration):
        while True:
            url = walk.send(page)
            fetched = yield from _further_page(url, state, with_scripts)
            page = fetched if isinstance(fetched, Page) else None
            if isinstance(fetched, Ending) and fetched.outcome.is_unread and failure is None:
                reason = f"Its list goes on at {url}, which could not be read. {fetched.reason}"
                failure = fetched._replace(reason=reason)
    if series.hit_limit:
        state.limits.append("pages")
        address = without_credentials(state.page.url or "")
        logger.warning("The list at %s has more pages than the limit of %d.", address, MAX_PAGES)
    return failure


def _further_page(url: str, state: PageState, with_scripts: bool) -> Asking[Page | Ending | None]:
    page = yield from needs.FetchPage(url)
    if not isinstance(page, Page):
        return page
    try:
        if not (page.blocks or (yield from needs.HasBrowser())):
            return None
    except LimitError as error:
        state.limits.append(error.limit)
        logger.info("Skipped %s, a further page of a list: %s", without_credentials(url), error)
        return None
    return ((yield from needs.RunScripts(page, load_more=False)) if with_scripts else None) or page


def _key(page: Page) -> int:
    return hash(page_key(page.url or ""))
