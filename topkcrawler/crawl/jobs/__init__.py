"""The durable scheduler, on SQLite or Redis. docs/scale.md describes jobs."""

import os

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object


def redis_url(settings: BaseSettings) -> str | None:
    """In the environment, a password stays out of process lists and Scrapyd's log."""
    return settings["TOPK_REDIS_URL"] or os.environ.get("TOPK_REDIS_URL")


def __getattr__(name: str) -> object:
    """Version 0.1 had its add-on for jobs here, and users' settings may name it."""
    if name == "JobsAddon":
        return load_object("topkcrawler.addon.EverySpiderAddon")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
