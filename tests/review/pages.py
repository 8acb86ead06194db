"""Pages for the tests of this folder, and a way to put them in doubt whatever the shipped ranker thinks."""

import json
from dataclasses import replace
from functools import cache

from topkcrawler import ListPage
from topkcrawler.crawl.library_opener import LibraryOpener
from topkcrawler.extraction import Extractor
from topkcrawler.flow.state import PageState
from topkcrawler.flow.steps import Flow
from topkcrawler.library.review.decisions import keep_edited_names
from topkcrawler.library.review.queue import KeptPage, State, keep
from topkcrawler.library.review.reviewer import Reviewer
from topkcrawler.page.document import Page

KETTLES = ["Aster Quick", "Birch Whistle", "Cedar Glass", "Dune Gooseneck", "Elm Compact"]
EXTRAS = ["Descaling powder", "Spare filters", "Tea towels"]
TITLE = "The Best Kettles"
JANUARY, FEBRUARY = (f"2026-0{month}-05T09:30:00Z" for month in (1, 2))
THRESHOLD = 0.6


def article(names=KETTLES, title=TITLE, confidence=0.4, before="", after="", tag="h2"):
    """The names head sections, and EXTRAS stand in a list of their own."""
    items = "".join(
        f"<{tag}>{name}</{tag}><p>We boiled water in this one every day for a month, and it never let us "
        f"down. It is quiet, well made and fairly priced.</p><p>Capacity: 1.{place} litres</p>"
        for place, name in enumerate(names)
    )
    extras = "".join(f"<li>{name}</li>" for name in EXTRAS)
    return (
        f'<!doctype html><html data-confidence="{confidence}"><head><title>{title}</title></head><body>'
        f"<article><h1>{title}</h1>{before}{items}{after}<h3>Also useful</h3><ul>{extras}</ul></article>"
    )


def with_stated_confidence(ranking):
    confidence = float(ranking.found.pages[0].root.get("data-confidence"))
    return replace(ranking, confidence=confidence, reason=None if confidence >= THRESHOLD else "it is unsure")


class StatedConfidence:
    """A pipeline that gives each page the confidence which its markup states."""

    def process_item(self, item):
        if isinstance(item, ListPage):
            item.ranking = with_stated_confidence(item.ranking)
        return item


STATED = {
    "ITEM_PIPELINES": json.dumps(
        {
            "topkcrawler.pipelines.FontSizePipeline": 230,
            "tests.review.pages.StatedConfidence": 235,
            "topkcrawler.review_pipelines.SavedDecisionPipeline": 240,
        }
    ),
    "TOPK_REPORT": "report.jsonl",
}
"""The settings of a crawl with that pipeline."""

extractor = cache(Extractor)


def reviewer_with(learner=None, most_at_once=None, **settings):
    return Reviewer(Flow(extractor(**settings)), learner, most_at_once)


def ranked(html, url="https://a.example/kettles"):
    page = Page(html, url)
    found = extractor().find_candidates([page], extractor().read_title(page))
    return with_stated_confidence(extractor().rank(found))


def lines_of(ranking, texts, tags=("h2", "li")):
    return [block for block in ranking.found.outline.blocks if block.text in texts and block.tag in tags]


def names_of(record):
    return [item.name for item in record.items]


def crawl_page(library, html, url, fetched_at, hint=None, judge=None, learner=None):
    """Take a page through the whole flow, as a crawl with this library does. Gives its last state."""
    opener, judge = LibraryOpener(str(library.path), fetched_at, learner), judge or extractor()
    page = PageState(page=Page(html, url), fetched_at=fetched_at, hint=hint)
    Flow(judge).run(page, lambda need: opener.answer(library, judge, need))
    if page.record:
        library.add([page.record], just_seen=True)
        keep_edited_names(library, page.record)
    return page


def crawled(library, html, url="https://a.example/kettles", fetched_at=JANUARY):
    """Put a page into the library as a crawl does. Gives its id."""
    ranking = ranked(html, url)
    page = KeptPage.of(PageState(page=ranking.found.pages[0], ranking=ranking, fetched_at=fetched_at))
    state = State.SURE if ranking.best else State.DOUBTFUL
    keep(library, replace(page, state=state, crawled_state=state))
    library.add(filter(None, [extractor().build_record(ranking, fetched_at)]))
    return page.id
