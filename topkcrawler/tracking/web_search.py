"""Searches the web, and extracts the results whose titles promise a list."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
from scrapy.settings import BaseSettings

from topkcrawler.crawl.seeds.websearch import result_seeds, search_web
from topkcrawler.errors import TopKError
from topkcrawler.items import TopKList
from topkcrawler.library.search.query_reader import QueryReader
from topkcrawler.outcomes import Outcome
from topkcrawler.tracking.fetching import Fetched, Target, crawl_lists

_LONGEST_CRAWL = 180
"""In seconds."""


@dataclass(frozen=True, slots=True)
class JudgedResult:
    """A web search's result, and whether its title passed."""

    url: str
    title: str
    passed: bool


def judge_results(query: str, reader: QueryReader, settings: BaseSettings) -> list[JudgedResult]:
    uncounted = settings.getbool("TOPK_UNCOUNTED")
    verdicts = []
    for result in search_web(query, settings):
        title = reader.classify(result.title)
        verdicts.append(
            JudgedResult(result.url, result.title, title is not None and (uncounted or title.k is not None))
        )
    return verdicts


class Found(NamedTuple):
    records: list[TopKList]
    pages: list[Fetched]
    """What became of each result."""


def extract_results(verdicts: Sequence[JudgedResult], library: Path, settings: BaseSettings) -> Found:
    """Crawl the results that passed, and add their lists to the library. They come in the results' order."""
    targets = {
        verdict.url: Target(seed.url, seed.trusted)
        for verdict in verdicts
        for seed in result_seeds([verdict.url] if verdict.passed else [], settings)
    }
    fetched: dict[str, Fetched] = {}
    records: list[TopKList] = []

    def take(line: bytes) -> None:
        page = msgspec.json.decode(line, type=Fetched)
        fetched[page.url] = page

    if distinct := {target.url: target for target in targets.values()}:
        flags = [f"--set=CLOSESPIDER_TIMEOUT={_LONGEST_CRAWL}"]
        records, failure = crawl_lists("fetching_spider.py", distinct, flags, library, settings, take)
        # Where no page could be read, the outcomes say it better.
        if failure and (len(fetched) < len(distinct) or records):
            raise TopKError(failure)
    pages = [_outcome(each, targets.get(each.url), fetched) for each in verdicts]
    places = {page.led_to or page.url: place for place, page in enumerate(pages)}
    records.sort(key=lambda record: places.get(record.url or "", len(pages)))
    return Found(records, pages)


def _outcome(verdict: JudgedResult, target: Target | None, fetched: dict[str, Fetched]) -> Fetched:
    if target:
        return fetched.get(target.url) or Fetched.unreached(target.url)
    if verdict.passed:
        return Fetched(verdict.url, Outcome.SKIPPED, "It is no web address.")
    return Fetched(
        verdict.url, Outcome.DROPPED_BY_TITLE, "Its title promises no list, so it was not fetched."
    )
