"""The add-on in a project that `scrapy startproject` made."""

import csv
import json
import marshal

import openpyxl
import pytest

from tests.crawl.walls import CONSENT
from tests.pipelines.pages import RANKED, WALKS, link, paginated, part
from tests.server import NAMES, Reply, Server, hub, list_page, redirect, run

SPIDERS = """
import scrapy
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler

import topkcrawler
from topkcrawler.crawl.site import SiteSpider


class Site(SiteSpider):
    name = "site"
    custom_settings = {"DOWNLOADER_MIDDLEWARES": {"shop.spiders.all.Middleware": 543}}


class Plain(scrapy.Spider):
    name = "plain"

    async def start(self):
        for url in self.urls.split():
            yield scrapy.Request(url)

    def parse(self, response):
        if "lists" in self.gives:
            yield topkcrawler.ListPage.from_response(response)
        if "sizes" in self.gives:
            yield {"url": response.url, "size": len(response.body)}


class Middleware:
    def process_request(self, request):
        request.headers["X-Middleware"] = "mine"


class Handler(HTTP11DownloadHandler):
    async def download_request(self, request):
        request.headers["X-Handler"] = "mine"
        return await super().download_request(request)


class Pipeline:
    def process_item(self, item):
        print(type(item).__name__)
        return item
"""
SETTINGS = """
ADDONS = {"topkcrawler.Addon": 0}
DOWNLOAD_DELAY = 0
DOWNLOAD_HANDLERS = {"http": "shop.spiders.all.Handler"}
ITEM_PIPELINES = {"shop.spiders.all.Pipeline": 1}
FEEDS = {"items.marshal": {"format": "marshal", "overwrite": True}}
TOPK_RENDER = "never"
TOPK_REPORT = "report.jsonl"
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
"""


def scrapy(folder, *args):
    return run(folder, *args, env={"SCRAPY_SETTINGS_MODULE": None})


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    assert scrapy(folder, "startproject", "shop", ".").status == 0
    (folder / "shop/spiders/all.py").write_text(SPIDERS)
    with (folder / "shop/settings.py").open("a") as settings:
        settings.write(SETTINGS)
    return folder


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def outcomes(project, server):
    report = map(json.loads, (project / "report.jsonl").read_bytes().splitlines())
    return {row["url"].removeprefix(server.url("")): row["outcome"] for row in report}


def test_a_site_spider_keeps_its_guards_beside_the_users_components(project):
    with Server() as server, Server({"/": list_page()}, host="127.0.0.2") as unseeded:
        server.routes = {
            "/robots.txt": "User-agent: *\nCrawl-delay: 0.3",
            "/": hub(("/list", "The 5 Best Laptops"), "/about"),
            "/list": list_page(),
            "/away": redirect(unseeded.url()),
        }
        seeds = f"seeds={server.url()},{server.url('/away')}"
        result = scrapy(project, "crawl", "site", "-a", seeds, "-a", "max_pages=1", "-O", "site.csv")
    assert (result.status, result.output.split()) == (0, ["TopKList"]), result.log
    assert [row["name"] for row in rows(project / "site.csv")] == NAMES
    assert marshal.loads((project / "items.marshal").read_bytes())["items"][0]["name"] == NAMES[0]
    assert (unseeded.hits, sorted(server.paths)) == ([], ["/", "/away", "/list"])
    assert server.hits[-1].time - server.hits[0].time > 0.6
    assert {(hit.headers["X-Middleware"], hit.headers["X-Handler"]) for hit in server.hits} == {
        ("mine", "mine")
    }
    assert "Traceback" not in result.log


def test_any_other_spider_gets_records_for_its_list_pages(project):
    with Server() as server, Server(host="127.0.0.2") as inner:
        pages = {
            "/walks": None,
            "/inward": part(RANKED[:6], more=link("/inward?page=2", "Next page")),
            "/about": hub(),
            "/check": CONSENT,
            "/data": Reply("{}", content_type="application/json"),
        }
        server.routes = (
            pages | paginated(["/walks", "/walks?page=2"]) | {"/inward?page=2": redirect(inner.url())}
        )
        urls = " ".join(map(server.url, pages))
        result = scrapy(
            project, "crawl", "plain", "-a", f"urls={urls}", "-a", "gives=lists", "-O", "plain.csv"
        )
    assert (result.status, result.output.split()) == (0, ["TopKList"] * 2), result.log
    assert [row["name"] for row in rows(project / "plain.csv") if row["complete"] == "True"] == WALKS
    assert [hit.path for hit in inner.hits] == []
    assert outcomes(project, server) == {
        "/walks": "extracted",
        "/walks?page=2": "duplicate",
        "/inward": "extracted",
        "/inward?page=2": "skipped",
        "/about": "dropped_by_title",
        "/check": "blocked",
        "/data": "skipped",
    }
    assert all(hit.headers["User-Agent"].startswith("Scrapy") for hit in server.hits)
    assert "Traceback" not in result.log


def test_another_spiders_own_items_are_written_as_scrapy_writes_them(project):
    (project / "both.lists.csv").write_text("rank,name\n1,Last week's\n")
    with Server({"/": list_page()}) as server:
        flags = ["-a", f"urls={server.url()}", "-a", "gives=lists,sizes", "-O", "both.csv"]
        result = scrapy(project, "crawl", "plain", *flags)
    assert (
        project / "both.csv"
    ).read_bytes() == f"url,size\r\n{server.url()},{len(list_page())}\r\n".encode()
    assert [row["name"] for row in rows(project / "both.lists.csv")] == NAMES
    assert "both.lists.csv" in result.log


def test_another_spider_adds_to_its_tables_and_our_crawl_command_knows_workbooks(project):
    with (project / "shop/commands_too.py").open("w") as settings:
        settings.write('from shop.settings import *\nCOMMANDS_MODULE = "topkcrawler.commands"\n')
    with Server({"/": list_page()}) as server:
        flags = ["-a", f"urls={server.url()}", "-a", "gives=lists", "-o", "twice.xlsx", "-o", "twice.csv"]
        for _ in range(2):
            env = {"SCRAPY_SETTINGS_MODULE": "shop.commands_too"}
            assert run(project, "crawl", "plain", *flags, env=env).status == 0
    assert [row["name"] for row in rows(project / "twice.csv")] == NAMES * 2
    assert [cell.value for cell in openpyxl.load_workbook(project / "twice.xlsx").active["C"]][
        1:
    ] == NAMES * 2


def test_without_the_addon_a_site_spider_says_what_to_add(project):
    with Server({"/": list_page()}) as server:
        flags = ["-a", f"seeds={server.url()}", "-s", "ADDONS={}", "-O", "none.csv"]
        result = scrapy(project, "crawl", "site", *flags)
    assert (result.status, server.hits, (project / "none.csv").exists()) == (1, [], False)
    assert 'ADDONS = {"topkcrawler.Addon": 0}' in result.log
