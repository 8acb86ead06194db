"""How many workers a crawl may use."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from scrapy import Spider
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
from scrapy.utils.python import global_object_name

from topkcrawler.crawl.jobs import redis_url
from topkcrawler.crawl.render.renderer import renderer_for
from topkcrawler.crawl.seeds.arguments import Shard
from topkcrawler.crawl.workers.batches import useful_workers
from topkcrawler.errors import InputError

logger = logging.getLogger(__name__)

_LAST_STAGE = "topkcrawler.pipelines.ContentPipeline"
_COUNTING_PAGES = ("PAGECOUNT", "PAGECOUNT_NO_ITEM", "ITEMCOUNT", "ERRORCOUNT")


def processes_asked(settings: BaseSettings) -> int | None:
    """TOPK_PROCESSES, or None for "auto". Raises InputError."""
    text = str(settings.get("TOPK_PROCESSES", "auto")).strip().lower()
    if text != "auto" and not (text.isdecimal() and int(text) > 0):
        raise InputError(f"TOPK_PROCESSES must be auto or a whole number from 1, not {text!r}.")
    return None if text == "auto" else int(text)


def worker_count(spider: Spider, saved: Sequence[Path], shard: Shard) -> int:
    """The number of processes that read the saved pages. With 1, that is the crawl's own."""
    if not saved:
        return 1
    from loky import cpu_count

    asked = processes_asked(spider.settings)
    count = asked or useful_workers(saved, cpu_count())
    if count > 1 and (reason := _why_no_workers(spider, shard)):
        level = logging.WARNING if asked else logging.INFO
        logger.log(level, "The saved pages are read by one process, since %s.", reason)
        return 1
    return max(count, 1)


def _why_no_workers(spider: Spider, shard: Shard) -> str | None:
    settings = spider.settings
    if shard.parts > 1 or redis_url(settings):
        return "it is one of several already"
    if renderer_for(spider.crawler).renders_first:
        return "each is shown in the browser"
    if settings.get("TOPK_LLM_URL", os.environ.get("TOPK_LLM_URL")):
        return "it counts the questions to the language model"
    for name in _COUNTING_PAGES:
        if settings.getint(f"CLOSESPIDER_{name}"):
            return f"CLOSESPIDER_{name} is set"
    for name in ("parse", "parse_page", "wants"):
        if getattr(spider, name).__module__ != "topkcrawler.crawl.spider":
            return f"the spider's own {name}() must see each"
    pipelines = _enabled(settings, "ITEM_PIPELINES")
    last = pipelines.get(global_object_name(load_object(_LAST_STAGE)), float("inf"))
    components = [path for path, order in pipelines.items() if order <= last]
    for name in ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "EXTENSIONS"):
        components += _enabled(settings, name)
    own = next((path for path in components if not _is_built_in(path)), None)
    return own and f"{own} must see each"


def _enabled(settings: BaseSettings, name: str) -> dict[str, float]:
    """The orders of a setting's components, by the paths at which they are defined."""
    entries = settings.getdict(name).items()
    return {global_object_name(load_object(key)): order for key, order in entries if order is not None}


def _is_built_in(path: str) -> bool:
    return path.startswith(("scrapy.", "topkcrawler.")) and not path.startswith("topkcrawler.spiders.")
