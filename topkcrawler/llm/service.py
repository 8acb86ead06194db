"""The user's settings for the language model."""

import math
import os
import urllib.request
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from scrapy.settings import BaseSettings

from topkcrawler.crawl.downloads.hosts import host_of, is_loopback
from topkcrawler.errors import InputError
from topkcrawler.page.addresses import absolute_url, is_web_url

_PATH = "/chat/completions"


@dataclass(frozen=True, slots=True)
class Service:
    """A service that speaks OpenAI's chat API."""

    endpoint: str = field(repr=False)
    model: str | None
    key: str | None = field(repr=False)
    max_calls: int
    timeout: float

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self | None:
        """None where TOPK_LLM_URL is not set. Raises InputError."""
        if (url := _option(settings, "TOPK_LLM_URL")) is None:
            return None
        if not (is_web_url(url) and absolute_url(url, None)):
            raise InputError("TOPK_LLM_URL must be an address such as http://127.0.0.1:11434/v1.")
        key, parts = _option(settings, "TOPK_LLM_KEY"), urlsplit(url)
        if key and not (key.isascii() and key.isprintable()):
            raise InputError("TOPK_LLM_KEY holds characters that no key has. Copy the key again.")
        if key and "@" in parts.netloc:
            raise InputError("TOPK_LLM_URL holds a login and TOPK_LLM_KEY is set. Give only one of them.")
        endpoint = parts._replace(path=parts.path.rstrip("/").removesuffix(_PATH) + _PATH).geturl()
        return cls(endpoint, _option(settings, "TOPK_LLM_MODEL"), key, _calls(settings), _timeout(settings))

    @property
    def proxy(self) -> str | None:
        """The one that the environment names. A service on this machine needs none."""
        host = host_of(self.endpoint)
        if is_loopback(host) or urllib.request.proxy_bypass(host):
            return None
        proxy = urllib.request.getproxies().get(urlsplit(self.endpoint).scheme)
        return proxy if proxy is None or "://" in proxy else f"http://{proxy}"


def _option(settings: BaseSettings, name: str) -> str | None:
    """A setting, else the environment's value. So an empty setting switches the environment's off."""
    value = settings.get(name)
    return str(os.environ.get(name, "") if value is None else value).strip() or None


def _calls(settings: BaseSettings) -> int:
    value = str(settings["TOPK_LLM_MAX_CALLS"])
    if not value.isdecimal():
        raise InputError(f"TOPK_LLM_MAX_CALLS must be a whole number, not {value!r}.")
    return int(value)


def _timeout(settings: BaseSettings) -> float:
    value = settings["TOPK_LLM_TIMEOUT"] or settings["DOWNLOAD_TIMEOUT"]
    try:
        seconds = float(value)
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise InputError(f"TOPK_LLM_TIMEOUT must be a number of seconds above 0, not {value!r}.")
    return seconds
