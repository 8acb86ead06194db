"""The Scrapy add-on: the one place that switches the components on. docs/your-project.md shows its use."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings, Settings
from scrapy.utils.conf import closest_scrapy_cfg
from scrapy.utils.misc import load_object

DEFAULTS: dict[str, Any] = {
    "TOPK_EVERY_SPIDER": False,
    # Extraction
    "TOPK_METHOD": "learned",
    "TOPK_GATE": True,
    "TOPK_UNCOUNTED": True,
    "TOPK_MIN_CONFIDENCE": None,
    "TOPK_TAXONOMY": None,
    "TOPK_MODELS": None,
    "TOPK_TEMPLATES": None,
    # Rendering
    "TOPK_RENDER": "auto",
    "TOPK_BROWSER": None,
    "TOPK_RENDER_TIMEOUT": 15,
    # Output
    "TOPK_REPORT": None,
    "TOPK_TABLE": "wide",
    # The library and web search
    "TOPK_LIBRARY": None,
    "TOPK_ALIASES": None,
    "TOPK_BRAVE_KEY": None,
    "TOPK_BRAVE_URL": None,
    "TOPK_SEARXNG_URL": None,
    "TOPK_SEARCH_RESULTS": 20,
    "TOPK_WEBHOOK_URL": None,
    "TOPK_WATCH": None,
    # A second opinion
    "TOPK_LEARN": True,
    "TOPK_LLM_URL": None,
    "TOPK_LLM_MODEL": None,
    "TOPK_LLM_KEY": None,
    "TOPK_LLM_MAX_CALLS": 200,
    "TOPK_LLM_TIMEOUT": None,
    # Many cores and machines
    "TOPK_PROCESSES": "auto",
    "TOPK_REDIS_URL": None,
    "TOPK_WORKER_TIMEOUT": 15,
}
"""docs/settings.md describes each."""

CRAWL_DEFAULTS: dict[str, Any] = {
    "USER_AGENT": "topkcrawler/0.3 (collects top-k lists; obeys robots.txt)",
    "ROBOTSTXT_OBEY": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 1.0,
    "CONCURRENT_REQUESTS": 32,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
    # Scrapy starts this many tasks for every response, and a page gives at most one item.
    "CONCURRENT_ITEMS": 2,
    "DOWNLOAD_TIMEOUT": 30,
    "DOWNLOAD_MAXSIZE": 16 * 1024 * 1024,
    "DOWNLOAD_WARNSIZE": 0,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "RETRY_TIMES": 3,
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",
    "REDIRECT_MAX_TIMES": 10,
    # A longer delay is a page that reloads itself, not one that has moved.
    "METAREFRESH_MAXDELAY": 10,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "SCHEDULER_PRIORITY_QUEUE": "topkcrawler.crawl.frontier.queues.FairQueue",
    # Among equals, first found is first fetched: what a page shows at its top, and the shorter way to a page.
    "SCHEDULER_MEMORY_QUEUE": "topkcrawler.crawl.frontier.queues.PackedQueue",
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
    "LOG_FORMATTER": "topkcrawler.extensions.logs.PageLogFormatter",
    "FEED_EXPORT_ENCODING": "utf-8",
}
"""Scrapy's own settings, for a list spider."""

STAGES = {
    "topkcrawler.pipelines.TitlePipeline": 50,
    "topkcrawler.pipelines.CandidatesPipeline": 100,
    "topkcrawler.pipelines.RankingPipeline": 200,
    "topkcrawler.pipelines.MultipagePipeline": 210,
    "topkcrawler.pipelines.ScriptsPipeline": 220,
    "topkcrawler.pipelines.FontSizePipeline": 230,
    "topkcrawler.pipelines.SiteWeightsPipeline": 232,
    "topkcrawler.review_pipelines.SavedDecisionPipeline": 240,
    "topkcrawler.review_pipelines.LanguageModelPipeline": 250,
    "topkcrawler.review_pipelines.KeepPagePipeline": 260,
    "topkcrawler.pipelines.ContentPipeline": 300,
}
"""The pipelines that turn a ListPage into a record, which must run in this order."""

COMPONENTS: dict[str, dict[str, int]] = {
    "ITEM_PIPELINES": {"topkcrawler.pipelines.LibraryPipeline": 900},
    "DOWNLOADER_MIDDLEWARES": {
        "topkcrawler.middlewares.seeds.SeedProxies": 30,
        "topkcrawler.middlewares.guard.AddressGuard": 80,
        # These two stand between the cache and the network.
        "topkcrawler.middlewares.cutoff.CutOffPages": 950,
        "topkcrawler.middlewares.guard.UnknownHosts": 960,
    },
    "EXTENSIONS": {
        "topkcrawler.extensions.page_report.PageReport": 0,
        "topkcrawler.tracking.webhook.Webhook": 0,
    },
}
"""For any spider. For one that is no list spider, they touch only what a ListPage leads to."""

CRAWL_COMPONENTS: dict[str, dict[str, int]] = {
    "DOWNLOADER_MIDDLEWARES": {
        "topkcrawler.middlewares.postpone.PostponeFailures": 10,
        "topkcrawler.middlewares.seeds.SavedPages": 20,
        "topkcrawler.middlewares.SiteBounds": 70,
        "topkcrawler.middlewares.pace.Robots": 100,
        "topkcrawler.middlewares.PageBudget": 110,
        "topkcrawler.middlewares.pace.Pace": 120,
        "topkcrawler.middlewares.TitleGate": 543,
        "topkcrawler.middlewares.render.RenderFirst": 544,
        "topkcrawler.middlewares.MetaRefresh": 580,
        "topkcrawler.middlewares.gate.BlockedPages": 585,
        "topkcrawler.middlewares.gate.BlockedRedirects": 610,
        "topkcrawler.middlewares.Cookies": 700,
        # Behind the cache, which would write the password to the disk.
        "topkcrawler.middlewares.seeds.SeedLogins": 970,
    },
    "EXTENSIONS": {
        "topkcrawler.extensions.logs.RedactedLog": 0,
        "topkcrawler.extensions.progress.ProgressLine": 0,
        # Before the feeds, which leave the old file alone where every seed failed.
        "topkcrawler.extensions.summary.Summary": -10,
        "topkcrawler.extensions.cache.FetchTimes": 0,
        "topkcrawler.exporters.extension.Feeds": 0,
    },
}
"""For a list spider, beside COMPONENTS."""

REPLACED = {
    "topkcrawler.middlewares.pace.Robots": "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware",
    "topkcrawler.middlewares.MetaRefresh": "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware",
    "topkcrawler.middlewares.Cookies": "scrapy.downloadermiddlewares.cookies.CookiesMiddleware",
    "topkcrawler.exporters.extension.Feeds": "scrapy.extensions.feedexport.FeedExporter",
}
"""The component of Scrapy's in whose place each of these stands."""

EXPORTERS = {
    "csv": "topkcrawler.exporters.formats.MixedCsvExporter",
    "xlsx": "topkcrawler.exporters.formats.XlsxExporter",
    "marshal": "topkcrawler.exporters.formats.MarshalExporter",
}
CRAWL_EXPORTERS = EXPORTERS | {
    "jsonl": "topkcrawler.exporters.formats.JsonLinesExporter",
    "jsonlines": "topkcrawler.exporters.formats.JsonLinesExporter",
    "jl": "topkcrawler.exporters.formats.JsonLinesExporter",
    "json": "topkcrawler.exporters.formats.JsonExporter",
    "csv": "topkcrawler.exporters.formats.CsvExporter",
}


class Addon:
    """Sets a list spider up whole, and gives any other spider the pipelines that take a ListPage.

    Every setting of the user's stays. A component is left out only where the user's settings name it.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._spider_class = crawler.spidercls

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def update_settings(self, settings: Settings) -> None:
        # Imported late: Scrapy imports this module, for the project's settings, at every start.
        from topkcrawler.crawl.spider import is_own_crawl

        settings.setdict(DEFAULTS, "addon")
        _add_stages(settings)
        _add_components(settings, COMPONENTS)
        exporters = EXPORTERS
        if is_own_crawl(self._spider_class, settings):
            settings.setdict(CRAWL_DEFAULTS, "addon")
            _add_components(settings, CRAWL_COMPONENTS)
            _add_scheduler(settings)
            _make_cache_dir_absolute(settings)
            exporters = CRAWL_EXPORTERS
        _rewrite(settings, "FEED_EXPORTERS", exporters | settings.getdict("FEED_EXPORTERS"))


class EverySpiderAddon(Addon):
    """What FeedsAddon and JobsAddon, of version 0.1, now stand for. They served any spider."""

    def update_settings(self, settings: Settings) -> None:
        settings.set("TOPK_EVERY_SPIDER", True, "project")
        super().update_settings(settings)


def _by_class(settings: BaseSettings, name: str) -> dict[Any, float | None]:
    """A setting's components by their classes, since one class may have several paths."""
    return {_loaded(path): order for path, order in settings.getdict(name).items()}


def _loaded(path: Any) -> Any:
    try:
        return load_object(path)
    except (ImportError, NameError, ValueError):  # Scrapy reports it, unless it is switched off
        return path


def _rewrite(settings: BaseSettings, name: str, value: Mapping[Any, Any]) -> None:
    settings.set(name, value, settings.getpriority(name) or 0)


def _add_components(settings: BaseSettings, components: Mapping[str, Mapping[str, int]]) -> None:
    for name, orders in components.items():
        for path, default_order in orders.items():
            named, builtin = _by_class(settings, name), _loaded(REPLACED.get(path, ""))
            # Where Scrapy's own was moved or switched off, so is the one that stands in for it.
            order = named.get(load_object(path), named.get(builtin, default_order))
            if order is not None:
                _set_order(settings, name, path, order)
                if path in REPLACED:
                    _set_order(settings, name, REPLACED[path], None)


def _set_order(settings: BaseSettings, name: str, path: str, order: float | None) -> None:
    entries = settings.getdict(name)
    spellings = [known for known in entries if _loaded(known) is load_object(path)]
    _rewrite(settings, name, entries | dict.fromkeys(spellings or [path], order))


def _add_stages(settings: BaseSettings) -> None:
    """Put each stage that is not named right after the one before it, so that other pipelines get records.

    It shares that stage's order: Scrapy runs components of one order as the setting lists them.
    """
    named = _by_class(settings, "ITEM_PIPELINES")
    order = min((order for order in named.values() if order is not None), default=1) - 1
    for path in STAGES:
        if (own := named.get(load_object(path), order)) is not None:
            _set_order(settings, "ITEM_PIPELINES", path, order := own)


def _make_cache_dir_absolute(settings: BaseSettings) -> None:
    """Scrapy keeps its cache beside scrapy.cfg. Where it finds none, it switches the cache off in silence."""
    if settings.getbool("HTTPCACHE_ENABLED") and not closest_scrapy_cfg():
        folder = Path(".scrapy", settings["HTTPCACHE_DIR"]).absolute()
        settings.set("HTTPCACHE_DIR", str(folder), settings.getpriority("HTTPCACHE_DIR") or 0)


def _add_scheduler(settings: BaseSettings) -> None:
    from topkcrawler.crawl.jobs import redis_url
    from topkcrawler.crawl.jobs.scheduler import DurableScheduler, SharedScheduler

    if url := redis_url(settings):
        settings.set("TOPK_REDIS_URL", url, "project")
    if settings["TOPK_REDIS_URL"] or settings["JOBDIR"]:
        settings.set(
            "SCHEDULER", SharedScheduler if settings["TOPK_REDIS_URL"] else DurableScheduler, "addon"
        )
        if _loaded(settings["SCHEDULER"]) in (DurableScheduler, SharedScheduler):
            # It keeps the spider's state in a pickle, which a kill can tear. The job keeps it instead.
            _set_order(settings, "EXTENSIONS", "scrapy.extensions.spiderstate.SpiderState", None)
