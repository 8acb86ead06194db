"""The durable scheduler, on SQLite or Redis. docs/scale.md describes jobs."""

import os

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

_MOVED = {
    "JobsAddon": "topkcrawler.addon.EverySpiderAddon",
    "PostponeFailures": "topkcrawler.middlewares.postpone.PostponeFailures",
}


def redis_url(settings: BaseSettings) -> str | None:
    """In the environment, a password stays out of process lists and Scrapyd's log."""
    return settings["TOPK_REDIS_URL"] or os.environ.get("TOPK_REDIS_URL")


def __getattr__(name: str) -> object:
    """Version 0.1 had these here, and users' settings may name them."""
    if name in _MOVED:
        return load_object(_MOVED[name])
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
