"""Scrapy's proxies, cache and settings, in crawls of this project."""

import time

from w3lib.http import basic_auth_header

from tests.pipelines.pages import WALKS, paginated
from tests.server import NAMES, Reply, Server, crawl, hub, list_page

STUBBED = {"TWISTED_DNS_RESOLVER": "tests.crawl.resolver.LoopbackResolver", "AUTOTHROTTLE_ENABLED": False}
# The stand-in for DNS knows neither of these names.
HOME, INNER = "http://missing.example.com", "http://missing.inner.example.com"
SITE = {
    f"{HOME}/": hub(f"{INNER}/walks", "/laptops"),
    f"{HOME}/laptops": list_page(),
    **paginated([f"{INNER}/walks", f"{INNER}/walks?page=2"]),
}
SPIDER = """
import os
from scrapy import Request
from topkcrawler.crawl.site import SiteSpider

class Proxied(SiteSpider):
    name = "proxied"
    depth = 1

    async def start(self):
        for url in ("http://missing.example.com/", "http://missing.example.com/gone"):
            yield Request(url, meta={"proxy": os.environ["PROXY"]})
"""


class EveryRequestProxy:
    def __init__(self, proxy):
        self.proxy = proxy

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler.settings["PROXY"])

    def process_request(self, request):
        request.meta["proxy"] = self.proxy


def test_a_seeds_proxy_covers_its_robots_txt_its_links_and_further_pages(tmp_path):
    (tmp_path / "proxied.py").write_text(SPIDER)
    with Server(SITE) as proxy:
        env = {"PROXY": proxy.url("").replace("//", "//ann:open-sesame@")}
        result = crawl(tmp_path, "-L", "DEBUG", spider="proxied.py", settings=STUBBED, env=env)
    assert (result.status, sorted(result.names)) == (0, [NAMES, WALKS])
    assert {f"{HOME}/robots.txt", f"{INNER}/robots.txt", *SITE} <= set(proxy.paths)
    login = basic_auth_header("ann", "open-sesame").decode()
    assert {hit.headers["Proxy-Authorization"] for hit in proxy.hits} == {login}
    assert result.stats["topk/failed/HTTP 404"] == 1
    assert "sesame" not in result.log


def test_a_crawl_through_a_middlewares_proxy_is_replayed_offline_from_the_cache(tmp_path):
    cut = Reply(iter([list_page()[:400].encode()]))
    settings = {**STUBBED, "HTTPCACHE_ENABLED": True}
    seeds = f"{HOME}/".replace("//", "//ann:open-sesame@")
    with Server(SITE | {f"{HOME}/laptops": [cut, list_page()]}) as proxy:
        middlewares = f'{{"{__name__}.EveryRequestProxy": 350}}'
        proxied = {"DOWNLOADER_MIDDLEWARES": middlewares, "PROXY": proxy.url("")}
        first = crawl(tmp_path, seeds=seeds, depth=1, settings=settings | proxied)
    time.sleep(1)
    replay = crawl(tmp_path, seeds=seeds, depth=1, settings=settings)
    assert (sorted(first.names), replay.status) == ([NAMES, WALKS], 0)
    assert sorted(replay.records, key=str) == sorted(first.records, key=str)
    login = basic_auth_header("ann", "open-sesame")
    assert proxy.hits[0].headers["Authorization"] == login.decode()
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"Aster Air" in stored
    assert login not in stored and b"sesame" not in stored


def test_no_user_agent_and_an_end_at_the_error_count(tmp_path):
    (tmp_path / "broken.py").write_text(
        "from topkcrawler.crawl.site import SiteSpider\n"
        "class Broken(SiteSpider):\n"
        "    name, custom_settings = 'broken', {'USER_AGENT': None, 'CLOSESPIDER_ERRORCOUNT': 1}\n"
        "    def parse_page(self, page, response):\n"
        "        raise KeyError('oops')\n"
    )
    with Server({"/robots.txt": "User-agent: topkcrawler\nDisallow: /private", "/": hub()}) as server:
        seeds = f"{server.url('/private')},{server.url()}"
        result = crawl(tmp_path, spider="broken.py", seeds=seeds, settings={"TOPK_REPORT": "report.jsonl"})
    assert (result.status, result.stats["finish_reason"]) == (0, "closespider_errorcount")
    assert [(hit.path, hit.headers["User-Agent"]) for hit in server.hits] == [
        ("/robots.txt", None),
        ("/", None),
    ]
    assert result.report[server.url()]["outcome"] == "failed"
    assert "KeyError('oops')" in result.report[server.url()]["reason"]
