"""The spider behind `extract`. It takes pages through the pipelines, and tells what became of each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http import Response
from w3lib.url import safe_url_string

from topkcrawler.crawl.archives.files import SavedFile, path_of
from topkcrawler.crawl.listpage import ListPage
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.seeds.seed_values import Seeds, existing_path
from topkcrawler.crawl.seeds.urls import UrlSeed, url_seed
from topkcrawler.crawl.shared import Component, extractor_for
from topkcrawler.crawl.spider import ListSpider
from topkcrawler.decisions.by_example import lines_with, selector_for
from topkcrawler.decisions.decision import Decision
from topkcrawler.errors import InputError
from topkcrawler.fatal import stop
from topkcrawler.items import Title, TopKList
from topkcrawler.page.addresses import without_credentials
from topkcrawler.page.document import Page

Target = Path | UrlSeed


@dataclass
class Finding:
    """One page's list, or why it has none."""

    place: int
    """Which of the targets it is."""
    item: ListPage
    record: TopKList | None = None
    reason: str = ""
    item_css: str | None = None
    """For a list that was picked by its names, a selector that finds it."""


def read_target(text: str) -> Target:
    """The file or the address that an argument names. Raises InputError."""
    path = existing_path(text)
    if path and path.is_file():
        return path.resolve()
    if path and path.is_dir():
        raise InputError(
            f"{text} is a folder. Name its pages, or run: topkcrawler crawl seeds -a seeds={text}"
        )
    if seed := url_seed(text):
        return seed
    raise InputError(
        f"{without_credentials(text)!r} does not exist as a file, and is no http or https address."
    )


class ExtractSpider(ListSpider):
    name = "extract"
    depth = 0
    remembers_seeds = False

    examples: Sequence[str] | None
    """Names that the list must have. An empty sequence means that the page has no list."""

    _places: dict[str, int]
    _on_finding: Callable[[Finding], None]
    _open: dict[Response, Finding]

    @classmethod
    def from_crawler(
        cls,
        crawler: Crawler,
        targets: Sequence[Target],
        on_finding: Callable[[Finding], None],
        examples: Sequence[str] | None = None,
    ) -> Self:
        spider = super().from_crawler(crawler)
        spider.examples = examples
        urls = [target for target in targets if isinstance(target, UrlSeed)]
        spider.seeds = Seeds(urls, [target for target in targets if isinstance(target, Path)])
        addresses = (target.as_uri() if isinstance(target, Path) else target.url for target in targets)
        spider._places = {safe_url_string(address): place for place, address in enumerate(addresses)}
        spider._on_finding, spider._open = on_finding, {}
        crawler.signals.connect(spider._scraped, signals.item_scraped)
        crawler.signals.connect(spider._dropped, signals.item_dropped)
        return spider

    def expects_listing(self, request: Request, response: Response) -> bool:
        return False

    def parse_page(self, page: Page, response: Response) -> Iterator[Any]:
        asked = response.meta.get("redirect_urls", [response.url])[0]
        if response.request and response.meta.get(Meta.SAVED):
            file = SavedFile.at(path_of(response.request.url))
            asked = safe_url_string((file.zip_path or file.path).as_uri())
        item = self.check_title(page, response)
        if item.title is None and self.examples is not None:
            # TOPK_GATE=False would also change the confidence of a title that passes, which is a feature.
            item.title, item.is_finished = Title(next(filter(None, page.titles), "")), False
        self._open[response] = Finding(self._places.get(asked, len(self._places)), item)
        yield item

    def _scraped(self, item: TopKList, response: Response) -> None:
        finding = self._open.pop(response)
        finding.record, page = item, finding.item
        if self.examples and page.ranking and page.decision:
            finding.item_css = selector_for(page.ranking, page.decision.lines)
        self._on_finding(finding)

    def _dropped(self, exception: BaseException, response: Response) -> None:
        finding = self._open.pop(response)
        finding.reason = str(exception)
        self._on_finding(finding)


class ExamplesPipeline(Component):
    """Decides a page by the spider's `examples`, as a person would on the review screen."""

    def process_item(self, item: ListPage) -> ListPage:
        spider = self.crawler.spider
        assert isinstance(spider, ExtractSpider)
        if item.ranking is None:
            return item
        extractor, found = extractor_for(self.crawler), item.ranking.found
        if found.took_a_shortcut:
            found = extractor.find_candidates(
                found.pages, found.title, partial=found.partial, with_rivals=True
            )
            item.ranking = extractor.rank(found)
        try:
            lines = lines_with(extractor, item.ranking, spider.examples) if spider.examples else []
        except InputError as error:
            stop(self.crawler, str(error))
            raise DropItem(str(error), log_level="DEBUG") from None
        item.decision = Decision("person", lines)
        return item
