"""Hands over every page of some seeds, whatever its title, for the `templates` command."""

import logging
from collections.abc import Callable, Iterable
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.settings import Settings

from topkcrawler.crawl.archives.entries import saved_entries
from topkcrawler.crawl.page_results import PageEnded
from topkcrawler.crawl.seeds.seed_values import read_seeds, split_seeds
from topkcrawler.crawl.shared import run_quietly
from topkcrawler.crawl.spider import ListSpider
from topkcrawler.errors import InputError, LimitError, TopKError, UnreadablePageError
from topkcrawler.fatal import fatal_error
from topkcrawler.page.addresses import without_credentials
from topkcrawler.page.document import Page

logger = logging.getLogger(__name__)

Receiver = Callable[[str, Page], None]
"""Takes an address and its page. LimitError or UnreadablePageError skips it; InputError ends the run."""


def collect_pages(source: str, receive: Receiver, settings: Settings, **arguments: Any) -> None:
    """`source` is a value of `-a seeds=`, and the keywords are the spider's further arguments."""
    seeds = read_seeds(split_seeds(source))
    if seeds.urls:
        _crawl(source, receive, settings, arguments)
        return
    for entry in saved_entries(seeds.saved):
        try:
            if entry.problem:
                raise entry.problem
            if not entry.why_no_page:
                content_type = entry.capture.content_type if entry.capture else None
                receive(entry.url, Page(entry.body().data, entry.url, content_type))
        except (PageEnded, LimitError, UnreadablePageError) as error:
            logger.warning("Skipped %s: %s", entry.url, error)


class TemplatesSpider(ListSpider):
    name = "templates"

    refusal: InputError | None = None
    _receive: Receiver

    @classmethod
    def from_crawler(cls, crawler: Crawler, receive: Receiver, **arguments: Any) -> Self:
        spider = super().from_crawler(crawler, **arguments)
        spider._receive = receive
        return spider

    def parse_page(self, page: Page, response: Response) -> Iterable[Any]:
        try:
            self._receive(without_credentials(page.url or response.url), page)
        except InputError as error:
            self.refusal = error
            raise CloseSpider("refused") from error
        return ()


def _crawl(source: str, receive: Receiver, settings: Settings, arguments: dict[str, Any]) -> None:
    settings = settings.copy()
    # No list is extracted, and the file that TOPK_TEMPLATES names may be the one that this run is to write.
    settings.setdict({"TOPK_LIBRARY": None, "TOPK_TEMPLATES": None}, priority="cmdline")
    settings["EXTENSIONS"]["topkcrawler.extensions.progress.ProgressLine"] = None
    crawler = run_quietly(TemplatesSpider, settings, receive, seeds=source, **arguments)
    if isinstance(crawler.spider, TemplatesSpider) and crawler.spider.refusal:
        raise crawler.spider.refusal
    if problem := fatal_error(crawler):
        raise TopKError(problem)
    if crawler.stats.get_value("finish_reason") != "finished":
        logger.warning("The crawl stopped early. The pages fetched so far are clustered.")
