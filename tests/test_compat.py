"""Each test fails if Scrapy changes a private part on which compat.py rests."""

import asyncio
import gzip
import json
from itertools import pairwise
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from scrapy import Request, Spider, signals
from scrapy.core.downloader.contextfactory import _ScrapyClientContextFactory
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import cookies
from scrapy.downloadermiddlewares.httpcache import HttpCacheMiddleware
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.statscollectors import MemoryStatsCollector
from scrapy.utils.request import RequestFingerprinter
from twisted.internet.ssl import optionsForClientTLS

from tests.server import Server, run
from topkcrawler import compat

URL = "https://a.example/"


def crawler_with(**settings):
    crawler = Crawler(Spider, settings)
    crawler.stats, crawler.request_fingerprinter = MemoryStatsCollector(crawler), RequestFingerprinter()
    crawler.spider = Spider.from_crawler(crawler, "any")
    return crawler


class Probe(Spider):
    """Notes what a running engine shows through compat.py, and prints it."""

    name = "probe"

    async def start(self):
        self.seen, self.asked = {}, 0
        self.crawler.signals.connect(self.scraped, signals.item_scraped)
        self.crawler.signals.connect(self.found_nothing, signals.scheduler_empty)
        yield Request(self.url)

    def found_nothing(self):
        self.asked += 1

    async def parse(self, response):
        engine, self.first = self.crawler.engine, response.request
        await asyncio.sleep(0.05)
        before = self.asked
        compat.wake(engine)
        await asyncio.sleep(0.05)
        self.seen["woken"] = self.asked > before
        [slot] = engine.downloader.slots.values()
        compat.pause(slot, 1)
        self.seen["paused"] = compat.is_paused(slot) and 0 < compat.seconds_until_next_request(slot) <= 1.01
        yield {"an": "item"}
        yield Request(f"{self.url}later", self.parse_later)

    def scraped(self):
        self.seen["held through its item"] = self.first in compat.requests_in_progress(self.crawler.engine)

    def parse_later(self, response):
        self.seen["let go"] = self.first not in compat.requests_in_progress(self.crawler.engine)
        print(json.dumps(self.seen))


def test_the_engines_requests_its_wake_up_and_a_slots_pause(tmp_path):
    with Server({"/": "", "/later": ""}) as server:
        flags = ["-a", f"url={server.url()}", "-s", "DOWNLOAD_DELAY=0.001"]
        flags += ["-s", "TELNETCONSOLE_ENABLED=False", "-s", "REMOTE_CONTROL_ENABLED=False"]
        result = run(tmp_path, "runspider", __file__, *flags, env={"SCRAPY_SETTINGS_MODULE": None})
    assert json.loads(result.output) == dict.fromkeys(
        ["woken", "paused", "held through its item", "let go"], True
    )
    assert [later.time - first.time >= 1 for first, later in pairwise(server.hits)] == [True]


def test_a_feeds_slots_are_shown_to_a_subclass_which_can_store_them(tmp_path):
    created = []

    class Exporter(compat.OpenFeedExporter):
        slot_created = staticmethod(created.append)

    crawler = crawler_with(FEEDS={str(tmp_path / "items.json"): {}})
    feeds = Exporter(crawler)
    feeds.open_spider(crawler.spider)
    assert [slot.format for slot in created] == ["json"]
    feeds.item_scraped({"an": "item"}, crawler.spider)
    feeds.store_slot(created[0])
    assert len(json.loads((tmp_path / "items.json").read_text())) == 1


def test_cookies_are_checked_against_the_list_that_is_put_in(monkeypatch):
    compat.use_bundled_suffix_list()
    bundled, asked = cookies._split_domain, []
    assert bundled.suffix_list_urls == ()
    monkeypatch.setattr(cookies, "_split_domain", lambda domain: asked.append(domain) or bundled(domain))
    response = Response(URL, headers={"Set-Cookie": "a=1; Domain=a.example"})
    cookies.CookiesMiddleware.from_crawler(crawler_with()).process_response(Request(URL), response)
    assert asked == ["a.example"]


def test_the_wording_of_scrapys_errors(tmp_path):
    crawler = crawler_with(
        DOWNLOAD_MAXSIZE=10,
        REDIRECT_MAX_TIMES=0,
        HTTPCACHE_ENABLED=True,
        HTTPCACHE_IGNORE_MISSING=True,
        HTTPCACHE_DIR=str(tmp_path),
    )
    bomb = Response(URL, body=gzip.compress(b" " * 99), headers={"Content-Encoding": "gzip"})
    with pytest.raises(IgnoreRequest) as large:
        HttpCompressionMiddleware.from_crawler(crawler).process_response(Request(URL), bomb)
    with pytest.raises(IgnoreRequest) as loop:
        moved = Response(URL, status=302, headers={"Location": URL})
        RedirectMiddleware.from_crawler(crawler).process_response(Request(URL), moved)
    cache = HttpCacheMiddleware.from_crawler(crawler)
    cache.spider_opened(crawler.spider)
    with pytest.raises(IgnoreRequest) as miss:
        cache.process_request(Request(URL))
    causes = [compat.cause_by_wording(caught.value) for caught in (large, loop, miss)]
    assert causes == ["too large", "redirect loop", "not in the cache"]


def test_more_roots_are_trusted_by_one_engine_alone():
    ours, other = (_ScrapyClientContextFactory(verify_certificates=True) for _ in range(2))
    handlers = SimpleNamespace(_get_handler={"https": SimpleNamespace(_contextFactory=ours)}.get)
    with patch.object(compat, "_roots", return_value=[]) as roots:
        compat.trust_more_roots(SimpleNamespace(downloader=SimpleNamespace(handlers=handlers)))
        other.creatorForNetloc(b"a.example", 443)
        optionsForClientTLS("a.example")
        assert not roots.called
        ours.creatorForNetloc(b"a.example", 443)
        assert roots.called
