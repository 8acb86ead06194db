"""Keeps the log short, and keeps pages, keys and passwords out of it."""

import logging
import os
import re
from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatter, LogFormatterResult
from scrapy.settings import BaseSettings

from topkcrawler.crawl.listpage import ListPage
from topkcrawler.crawl.shared import Component
from topkcrawler.items import TopKList

_HIDDEN = "***"
_LOGIN = re.compile(r"(?<=://)[^/\s]{1,500}(?=@)")
_SECRET_PARAMETER = re.compile(
    r"([?&](?:\w{0,20}[_-])?(?:key|apikey|token|password|secret|signature)=)[^&\s>'\"]+", re.IGNORECASE
)
_SECRET_SETTING = re.compile(
    r"(?:TOPK|AWS|HTTPAUTH|FTP|MAIL|REDIS)\w*_(?:KEY|PASS|PASSWORD|TOKEN|WEBHOOK_URL)"
)
_SHORTEST_SECRET = 6
# At INFO these list versions, settings and components, some sixty lines before the first page.
_START_UP_LOGGERS = ("scrapy.utils.log", "scrapy.crawler", "scrapy.addons", "scrapy.middleware")


class PageLogFormatter(LogFormatter):
    """Names a page or a record where Scrapy's formatter would print all of it."""

    def scraped(self, item: Any, response: Any, spider: Spider) -> LogFormatterResult:
        return super().scraped(_name(item), response, spider)

    def dropped(
        self, item: Any, exception: BaseException, response: Any, spider: Spider
    ) -> LogFormatterResult:
        line = super().dropped(_name(item), exception, response, spider)
        return {**line, "msg": "Dropped %(item)s: %(exception)s"}

    def item_error(
        self, item: Any, exception: BaseException, response: Any, spider: Spider
    ) -> LogFormatterResult:
        return super().item_error(_name(item), exception, response, spider)


def _name(item: Any) -> Any:
    if isinstance(item, ListPage):
        return item.page.url
    return f"{item.title!r} ({len(item.items)} items)" if isinstance(item, TopKList) else item


class Redactor(logging.Filter):
    """Hides the logins in addresses, and the values of parameters and settings that are secrets."""

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__()
        named = [(name, settings[name]) for name in settings if settings.getpriority(name)]
        self._secrets = [
            value
            for name, value in (*named, *os.environ.items())
            if _SECRET_SETTING.fullmatch(name) and isinstance(value, str) and len(value) >= _SHORTEST_SECRET
        ]

    def redact(self, text: str) -> str:
        text = _SECRET_PARAMETER.sub(rf"\1{_HIDDEN}", _LOGIN.sub(_HIDDEN, text))
        for secret in self._secrets:
            text = text.replace(secret, _HIDDEN)
        return text

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self.redact(record.getMessage()), None
        if record.exc_info:
            record.exc_text = self.redact(logging.Formatter().formatException(record.exc_info))
        return True


def silence_startup_log(settings: BaseSettings) -> None:
    """Show Scrapy's lists of versions, settings and components only at LOG_LEVEL=DEBUG."""
    if str(settings["LOG_LEVEL"]) not in ("DEBUG", str(logging.DEBUG)):
        for name in _START_UP_LOGGERS:
            logging.getLogger(name).addFilter(_is_not_startup_noise)


def _is_not_startup_noise(record: logging.LogRecord) -> bool:
    return record.levelno > logging.INFO or str(record.msg).startswith("Received")


class RedactedLog(Component):
    """An extension that puts a Redactor on the log, also where no command of the project runs the crawl."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._install()
        # Scrapy replaces its handler once the extensions are built.
        crawler.signals.connect(self._install, signals.spider_opened)

    def _install(self) -> None:
        for handler in logging.root.handlers:
            if not any(isinstance(known, Redactor) for known in handler.filters):
                handler.addFilter(Redactor(self.crawler.settings))
