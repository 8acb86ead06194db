"""Searches the web, and extracts the results whose titles promise a list."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from scrapy.settings import BaseSettings

from topkcrawler.crawl.seeds.websearch import result_seeds, search_web
from topkcrawler.items import TopKList
from topkcrawler.library.search.query_reader import QueryReader
from topkcrawler.outcomes import Outcome
from topkcrawler.tracking.fetching import Fetched, Target, fetch

_LONGEST_CRAWL = 180
"""In seconds."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """A web search's result, and whether its title passed."""

    url: str
    title: str
    passed: bool


def judge_results(query: str, reader: QueryReader, settings: BaseSettings) -> list[Verdict]:
    uncounted = settings.getbool("TOPK_UNCOUNTED")
    verdicts = []
    for result in search_web(query, settings):
        title = reader.classify(result.title)
        verdicts.append(
            Verdict(result.url, result.title, title is not None and (uncounted or title.k is not None))
        )
    return verdicts


class Found(NamedTuple):
    records: list[TopKList]
    pages: list[Fetched]
    """What became of each result."""


def extract_results(verdicts: Sequence[Verdict], library: Path, settings: BaseSettings) -> Found:
    """Crawl the results that passed, and add their lists to the library. They come in the results' order."""
    targets = {
        verdict.url: Target(seed.url, seed.trusted)
        for verdict in verdicts
        for seed in result_seeds([verdict.url] if verdict.passed else [], settings)
    }
    records, fetched = fetch(list(targets.values()), library, settings, _LONGEST_CRAWL)
    pages = [fetched[targets[each.url].url] if each.url in targets else _unfetched(each) for each in verdicts]
    places = {page.led_to or page.url: place for place, page in enumerate(pages)}
    records.sort(key=lambda record: places.get(record.url or "", len(pages)))
    return Found(records, pages)


def _unfetched(verdict: Verdict) -> Fetched:
    if verdict.passed:
        return Fetched(verdict.url, Outcome.SKIPPED, "It is no web address.")
    return Fetched(
        verdict.url, Outcome.DROPPED_BY_TITLE, "Its title promises no list, so it was not fetched."
    )
