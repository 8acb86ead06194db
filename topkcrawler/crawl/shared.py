"""The objects that a crawler's components share, such as the Extractor that its settings describe."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from topkcrawler.errors import InputError
from topkcrawler.extraction import Extractor

T = TypeVar("T")


def once_per_crawler(build: Callable[[Crawler], T]) -> Callable[[Crawler], T]:
    """Makes a function give the same object whenever it is called for the same crawler."""
    built: WeakKeyDictionary[Crawler, T] = WeakKeyDictionary()

    @wraps(build)
    def get(crawler: Crawler) -> T:
        if crawler not in built:
            built[crawler] = build(crawler)
        return built[crawler]

    return get


@once_per_crawler
def extractor_for(crawler: Crawler) -> Extractor:
    """Raises InputError for a setting that cannot be used."""
    settings = crawler.settings
    return Extractor(
        method=settings.get("TOPK_METHOD", "learned"),
        uncounted=_switch(settings, "TOPK_UNCOUNTED"),
        min_confidence=_number(settings, "TOPK_MIN_CONFIDENCE"),
        taxonomy=_path(settings, "TOPK_TAXONOMY"),
        models=_path(settings, "TOPK_MODELS"),
        templates=_path(settings, "TOPK_TEMPLATES"),
        gate=_switch(settings, "TOPK_GATE"),
    )


def _switch(settings: BaseSettings, name: str) -> bool:
    try:
        return settings.getbool(name, True)
    except ValueError:
        raise InputError(f"{name} must be True or False, not {settings[name]!r}.") from None


def _number(settings: BaseSettings, name: str) -> float | None:
    try:
        return None if settings[name] in (None, "") else settings.getfloat(name)
    except ValueError:
        raise InputError(f"{name} must be a number from 0 to 1, not {settings[name]!r}.") from None


def _path(settings: BaseSettings, name: str) -> Path | None:
    return Path(settings[name]).expanduser() if settings[name] else None
