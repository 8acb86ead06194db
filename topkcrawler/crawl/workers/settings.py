"""How many workers a crawl may use, and the settings that they run with."""

import logging
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
from scrapy.utils.python import global_object_name

from topkcrawler.crawl.jobs import redis_url
from topkcrawler.crawl.workers.batches import has_many_pages
from topkcrawler.crawl.workers.messages import Setup
from topkcrawler.errors import InputError

if TYPE_CHECKING:
    from topkcrawler.crawl.spider import ListSpider

logger = logging.getLogger(__name__)

_LAST_STAGE = "topkcrawler.pipelines.ContentPipeline"
_STOCK_SPIDERS = ("topkcrawler.crawl.spider", "topkcrawler.crawl.site")
_ATTRIBUTES = ("allow", "deny", "render", "item_css")
_PASSED_ON = ("TOPK_", "METAREFRESH_", "PLAYWRIGHT_LAUNCH_OPTIONS", "PLAYWRIGHT_BROWSER_TYPE", "LOG_LEVEL")
_COUNTING_PAGES = ("PAGECOUNT", "PAGECOUNT_NO_ITEM", "ITEMCOUNT", "ERRORCOUNT")
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def processes_asked(settings: BaseSettings) -> int | None:
    """TOPK_PROCESSES, or None for "auto". Raises InputError."""
    text = str(settings.get("TOPK_PROCESSES", "auto")).strip().lower()
    if text != "auto" and not (text.isdecimal() and int(text) > 0):
        raise InputError(f"TOPK_PROCESSES must be auto or a whole number from 1, not {text!r}.")
    return None if text == "auto" else int(text)


def usable_cores() -> int:
    """Those that this process may run on, within a container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        quota, period = map(int, _CPU_QUOTA.read_text().split())
    except (OSError, ValueError):  # no such file, or a quota of "max"
        return cores
    return max(min(cores, round(quota / period)), 1)


def wants_workers(spider: "ListSpider") -> bool:
    """Whether the spider's saved pages go to workers."""
    asked = processes_asked(spider.settings)
    if (asked or usable_cores()) == 1 or not spider.seeds.saved:
        return False
    if not (asked or has_many_pages(spider.seeds.saved)):
        return False
    if obstacle := _obstacle(spider):
        level = logging.WARNING if asked else logging.INFO
        logger.log(level, "The saved pages are read by one process, since %s.", obstacle)
    return not obstacle


def _obstacle(spider: "ListSpider") -> str | None:
    settings = spider.settings
    if spider.arguments.shard.parts > 1 or redis_url(settings):
        return "it is one of several already"
    if settings.get("TOPK_LLM_URL", os.environ.get("TOPK_LLM_URL")):
        return "it counts the questions to the language model"
    for name in _COUNTING_PAGES:
        if settings.getint(f"CLOSESPIDER_{name}"):
            return f"CLOSESPIDER_{name} is set"
    for name in ("parse", "parse_page", "wants"):
        if getattr(spider, name).__module__ not in _STOCK_SPIDERS:
            return f"the spider's own {name}() must see each"
    components = [*_stages(settings)]
    for name in ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "EXTENSIONS"):
        components += _switched_on(settings, name)
    own = next((path for path in components if not _is_stock(path)), None)
    return own and f"{own} must see each"


def worker_setup(spider: "ListSpider") -> Setup:
    """A worker has the crawl's middlewares and its pipelines up to the record, but no feed, job or report."""
    settings = spider.settings
    values = {name: value for name, value in settings.copy_to_dict().items() if name.startswith(_PASSED_ON)}
    values |= {
        "TOPK_REPORT": None,
        "DOWNLOADER_MIDDLEWARES": _stock(settings, "DOWNLOADER_MIDDLEWARES"),
        "ITEM_PIPELINES": dict.fromkeys(_stock(settings, "ITEM_PIPELINES")) | _stages(settings),
        "EXTENSIONS": dict.fromkeys(_stock(settings, "EXTENSIONS")),
    }
    return Setup(values, {name: getattr(spider, name) for name in _ATTRIBUTES if hasattr(spider, name)})


def _orders(settings: BaseSettings, name: str) -> dict[str, float | None]:
    entries: dict[Any, float | None] = settings.getdict(name)
    return {key if isinstance(key, str) else global_object_name(key): n for key, n in entries.items()}


def _switched_on(settings: BaseSettings, name: str) -> dict[str, float]:
    return {path: order for path, order in _orders(settings, name).items() if order is not None}


def _stock(settings: BaseSettings, name: str) -> dict[str, float | None]:
    return {path: order for path, order in _orders(settings, name).items() if _is_stock(path)}


def _is_stock(path: str) -> bool:
    return path.startswith(("scrapy.", "topkcrawler.")) and not path.startswith("topkcrawler.spiders.")


def _stages(settings: BaseSettings) -> dict[str, float]:
    """The pipelines that come before the record, and the one that makes it."""
    orders = _switched_on(settings, "ITEM_PIPELINES")
    last = orders.get(global_object_name(load_object(_LAST_STAGE)), float("inf"))
    return {path: order for path, order in orders.items() if order <= last}
