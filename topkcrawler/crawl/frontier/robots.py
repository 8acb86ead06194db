"""Fetches and keeps each server's robots.txt."""

import asyncio
import logging
from dataclasses import dataclass

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.outcomes import failure_cause
from topkcrawler.crawl.shared import once_per_crawler

logger = logging.getLogger(__name__)

_READ_BYTES = 512 * 1024


@dataclass(frozen=True, slots=True)
class Rules:
    parsed: Protego | None = None
    refusal: str | None = None
    """Why nothing on the server may be fetched."""


class RobotsFiles:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._rules: dict[str, asyncio.Task[Rules]] = {}

    async def rules(self, origin: str) -> Rules:
        if origin not in self._rules:
            self._rules[origin] = asyncio.create_task(self._fetch(origin))
        # Others wait for the same file, so one request that is cancelled must not cancel its download.
        return await asyncio.shield(self._rules[origin])

    def sitemaps(self, origin: str) -> list[str]:
        """Those that the robots.txt of a server names, once a page of it has been fetched."""
        task = self._rules.get(origin)
        parsed = task.result().parsed if task and task.done() else None
        return list(parsed.sitemaps) if parsed else []

    async def _fetch(self, origin: str) -> Rules:
        meta = {"dont_obey_robotstxt": True, Meta.PASS_GATE: True}
        try:
            request = Request(f"{origin}/robots.txt", callback=NO_CALLBACK, meta=meta)
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            # If the server is down, the page's own request will say so.
            logger.debug("No robots.txt from %s: %s.", origin, failure_cause(error))
            return Rules()
        if response.status >= 500:
            return Rules(refusal=f"Its robots.txt answers with HTTP {response.status}. Try again later.")
        if response.status != 200:
            return Rules()
        return Rules(Protego.parse(response.body[:_READ_BYTES].decode("utf-8-sig", "replace")))


robots_for = once_per_crawler(RobotsFiles)
