"""The Extractor that the TOPK_ settings describe."""

from pathlib import Path
from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from topkcrawler.errors import InputError
from topkcrawler.extraction import Extractor

_extractors: WeakKeyDictionary[Crawler, Extractor] = WeakKeyDictionary()


def extractor_for(crawler: Crawler) -> Extractor:
    """The one Extractor that a crawler's components share."""
    if crawler not in _extractors:
        _extractors[crawler] = extractor_from(crawler.settings)
    return _extractors[crawler]


def extractor_from(settings: BaseSettings) -> Extractor:
    """A new Extractor. Raises InputError for a setting that cannot be used."""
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
