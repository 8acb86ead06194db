"""What the add-on makes of a user's settings."""

import re
import subprocess
import sys

import pytest
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.conf import build_component_list
from scrapy.utils.misc import load_object

from tests.server import ROOT
from topkcrawler import addon
from topkcrawler.crawl.spider import ListSpider, keep_addon
from topkcrawler.flow.steps import STEPS

GUARDS = {"AddressGuard", "Robots", "Pace", "PageBudget", "SiteBounds"}
RANKING = ("Title", "Candidates", "Ranking", "Multipage", "Scripts", "FontSize", "SiteWeights")
STAGES = [f"{name}Pipeline" for name in (*RANKING, "SavedDecision", "LanguageModel", "KeepPage")]


class Mine:
    pass


def applied(spider=ListSpider, project=None, **given):
    """A crawl's settings: in this project if `project` is None, and `given` as on the command line."""
    settings = Settings(project)
    if project is None:
        settings.setmodule("topkcrawler.settings")
    settings.setdict(given, "cmdline")
    crawler = Crawler(spider, settings)
    assert keep_addon(crawler.settings)
    crawler.addons.load_settings(crawler.settings)
    return crawler.settings


def in_own_project(spider=ListSpider, **settings):
    return applied(spider, {"ADDONS": {"topkcrawler.Addon": 0}, **settings})


def enabled(settings, name="DOWNLOADER_MIDDLEWARES"):
    paths = build_component_list(settings.get_component_priority_dict_with_base(name))
    return [load_object(path).__name__ for path in paths]


@pytest.mark.parametrize("spider", [ListSpider, Spider])
def test_in_this_project_no_setting_takes_away_what_it_does_not_name(spider):
    mine = {Mine: 250}
    settings = applied(
        spider,
        ADDONS=mine,
        DOWNLOADER_MIDDLEWARES=mine,
        EXTENSIONS=mine,
        ITEM_PIPELINES=mine,
        FEED_EXPORTERS={"json": Mine},
        TOPK_REDIS_URL="unix://never-opened",
    )
    for name in ("DOWNLOADER_MIDDLEWARES", "EXTENSIONS", "ITEM_PIPELINES"):
        assert set(enabled(settings, name)) >= {"Mine", *enabled(applied(JOBDIR="job"), name)}
    assert settings["SCHEDULER"].__name__ == "SharedScheduler"
    assert (settings["FEED_EXPORTERS"]["json"], "xlsx" in settings["FEED_EXPORTERS"]) == (Mine, True)


def test_a_list_spider_is_set_up_alike_in_any_project():
    here, there = applied(), in_own_project()
    for name in ("DOWNLOADER_MIDDLEWARES", "EXTENSIONS", "ITEM_PIPELINES"):
        assert sorted(enabled(there, name)) == sorted(enabled(here, name))
    assert enabled(there) == enabled(here)
    assert {"RobotsTxtMiddleware", "CookiesMiddleware"}.isdisjoint(enabled(there))
    assert (there["DOWNLOAD_MAXSIZE"], there["TELNETCONSOLE_ENABLED"]) == (here["DOWNLOAD_MAXSIZE"], False)
    assert in_own_project(DOWNLOAD_TIMEOUT=5)["DOWNLOAD_TIMEOUT"] == 5


@pytest.mark.parametrize(
    ("path", "gone"),
    [
        ("topkcrawler.middlewares.guard.AddressGuard", "AddressGuard"),
        ("topkcrawler.crawl.guard.AddressGuard", "AddressGuard"),
        ("topkcrawler.middlewares.robots.Robots", "Robots"),
        ("scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware", "Robots"),
    ],
)
def test_a_setting_that_names_a_guard_takes_that_one_away(path, gone):
    assert GUARDS - set(enabled(in_own_project(DOWNLOADER_MIDDLEWARES={path: None}))) == {gone}
    extended = {**applied().getdict("DOWNLOADER_MIDDLEWARES"), path: None}
    assert gone not in enabled(applied(DOWNLOADER_MIDDLEWARES=extended)) or path.startswith("scrapy.")


def test_a_users_pipelines_get_records_unless_they_are_put_between_the_stages():
    last = ["ContentPipeline", "Mine", "LibraryPipeline"]
    assert enabled(in_own_project(ITEM_PIPELINES={Mine: 0}), "ITEM_PIPELINES") == STAGES + last
    between = {
        Mine: 2,
        "topkcrawler.pipelines.RankingPipeline": 1,
        "topkcrawler.pipelines.ContentPipeline": 3,
    }
    assert enabled(in_own_project(ITEM_PIPELINES=between), "ITEM_PIPELINES")[:-1] == [*STAGES, *last[1::-1]]


def test_the_pipelines_are_the_steps_of_the_flow_in_their_order():
    assert [load_object(path).step for path in addon.STAGES] == list(STEPS)


def test_the_docs_draw_the_steps_with_their_pipelines():
    drawn = re.findall(r"(?m)^(\w+)\W+(\w+Pipeline)\b", (ROOT / "docs/how-it-works.md").read_text("utf-8"))
    assert drawn == [(stage.step.__name__, stage.__name__) for stage in map(load_object, addon.STAGES)]


def test_any_other_spider_keeps_scrapys_settings():
    settings, plain = in_own_project(Spider, JOBDIR="job"), Settings({"JOBDIR": "job"})
    changed = {name for name, value in plain.copy_to_dict().items() if settings.copy_to_dict()[name] != value}
    assert changed == {"ADDONS", "DOWNLOADER_MIDDLEWARES", "EXTENSIONS", "FEED_EXPORTERS", "ITEM_PIPELINES"}
    assert set(enabled(plain)) <= set(enabled(settings))
    assert set(enabled(plain, "EXTENSIONS")) <= set(enabled(settings, "EXTENSIONS"))


def test_the_addons_of_the_first_release_set_any_spider_up():
    addons = {"topkcrawler.exporters.extension.FeedsAddon": 0, "topkcrawler.crawl.jobs.JobsAddon": 0}
    settings = applied(Spider, {"ADDONS": addons, "JOBDIR": "job"})
    assert settings["SCHEDULER"].__name__ == "DurableScheduler"
    assert enabled(settings, "EXTENSIONS").count("Feeds") == 1


def test_importing_the_package_imports_no_scrapy():
    code = (
        "import sys, topkcrawler; assert 'scrapy' not in sys.modules; topkcrawler.ListPage; topkcrawler.Addon"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
