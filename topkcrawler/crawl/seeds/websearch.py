"""Asks a web search service, Brave or SearXNG, for pages. docs/library-reference.md has the setup."""

import html
import logging
import os
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import requests
from scrapy.settings import BaseSettings
from w3lib.html import remove_tags

from topkcrawler.crawl.downloads.hosts import host_of, is_loopback
from topkcrawler.crawl.seeds.urls import UrlSeed, url_seed
from topkcrawler.errors import InputError
from topkcrawler.page.addresses import is_web_url, without_credentials
from topkcrawler.page.text import visible_text

logger = logging.getLogger(__name__)

BRAVE_URL = "https://api.search.brave.com/res/v1/web/search"
SET_UP = (
    "No web search service is set up. Set TOPK_BRAVE_KEY to a Brave Search API key, or TOPK_SEARXNG_URL to "
    "the address of a SearXNG instance, in the environment or with -s."
)
_PAGES = 10
_BRAVE_PAGE_SIZE = 20
# SearXNG blocks clients without these headers. The `format` parameter still makes the answer JSON.
_SEARXNG_HEADERS = {"Accept": "application/json, text/html;q=0.9", "Accept-Language": "en"}
_KEY_HEADER = "X-Subscription-Token"
_TIMEOUT = 20
_TRIES = 3
_LONGEST_WAIT = 5.0


@dataclass(frozen=True, slots=True)
class WebResult:
    url: str
    title: str


def is_set_up(settings: BaseSettings) -> bool:
    return bool(_option(settings, "TOPK_SEARXNG_URL") or _option(settings, "TOPK_BRAVE_KEY"))


def search_web(query: str, settings: BaseSettings) -> list[WebResult]:
    """The first TOPK_SEARCH_RESULTS results, each address once. It blocks until they have come."""
    query = visible_text(query.encode("utf-8", "replace").decode())
    if not query:
        raise InputError("The query is empty. Give some words, such as: best crm software.")
    wanted = _wanted(settings)
    found: dict[str, WebResult] = {}
    try:
        for page in _pages(query, settings):
            before = len(found)
            for result in _results(page):
                found.setdefault(result.url, result)
            if len(found) == before or len(found) >= wanted:
                break
    except InputError as error:
        if not found:
            raise
        logger.warning("The web search stopped after %d results. %s", len(found), error)
    return list(found.values())[:wanted]


def result_seeds(urls: Iterable[str], settings: BaseSettings) -> list[UrlSeed]:
    """Results as seeds that the address guard checks. Only a service on loopback may name pages there."""
    service = _option(settings, "TOPK_SEARXNG_URL") or _option(settings, "TOPK_BRAVE_URL")
    local = is_loopback(host_of(service))
    seeds = filter(None, map(url_seed, urls))
    return [replace(seed, login=None, trusted=local and is_loopback(host_of(seed.url))) for seed in seeds]


def _option(settings: BaseSettings, name: str) -> str:
    return str(settings.get(name) or os.environ.get(name) or "").strip()


def _wanted(settings: BaseSettings) -> int:
    value = str(settings.get("TOPK_SEARCH_RESULTS", _BRAVE_PAGE_SIZE))
    if not value.isdecimal() or int(value) < 1:
        raise InputError(f"TOPK_SEARCH_RESULTS must be a whole number above 0, not {value!r}.")
    return int(value)


def _pages(query: str, settings: BaseSettings) -> Iterator[object]:
    if address := _option(settings, "TOPK_SEARXNG_URL"):
        return _searxng_pages(query, address)
    if key := _option(settings, "TOPK_BRAVE_KEY"):
        return _brave_pages(query, _option(settings, "TOPK_BRAVE_URL") or BRAVE_URL, key)
    raise InputError(SET_UP)


def _brave_pages(query: str, url: str, key: str) -> Iterator[object]:
    if not (key.isascii() and key.isprintable()):
        raise InputError("TOPK_BRAVE_KEY holds characters that no key has. Copy the key again.")
    refused = "Check TOPK_BRAVE_KEY, and that the query has at most 50 words."
    spent = (
        "The key's budget is spent. Raise its spending limit in Brave's dashboard, or wait for it to renew."
    )
    service = _Service(
        "Brave", "TOPK_BRAVE_URL", url, {402: spent, **dict.fromkeys((401, 403, 422), refused)}
    )
    for page in range(_PAGES):
        parameters = {"q": query, "count": str(_BRAVE_PAGE_SIZE), "offset": str(page)}
        reply = service.ask(parameters, {_KEY_HEADER: key})
        yield _member(reply.get("web"), "results")
        if not _member(reply.get("query"), "more_results_available"):
            return


def _searxng_pages(query: str, address: str) -> Iterator[object]:
    url = address.rstrip("/").removesuffix("/search") + "/search"
    advice = {403: "Add json to search.formats in the instance's settings.yml."}
    service = _Service("SearXNG", "TOPK_SEARXNG_URL", url, advice)
    for page in range(1, _PAGES + 1):
        reply = service.ask({"q": query, "format": "json", "pageno": str(page)}, _SEARXNG_HEADERS)
        silent = reply.get("unresponsive_engines")
        if page == 1 and silent and not reply.get("results"):
            raise InputError(f"SearXNG's engines did not answer: {silent!r:.200}. Try again later.")
        yield reply.get("results")


@dataclass(frozen=True, slots=True)
class _Service:
    name: str
    setting: str
    url: str
    advice: dict[int, str]
    """What to tell the user, by HTTP status."""

    def ask(self, parameters: dict[str, str], headers: dict[str, str]) -> dict[str, Any]:
        response = self._get(parameters, headers)
        for _ in range(_TRIES - 1):
            if response.status_code != 429 or (wait := _seconds_to_wait(response)) > _LONGEST_WAIT:
                break
            time.sleep(wait)
            response = self._get(parameters, headers)
        if response.status_code != 200:
            known = {429: "Its rate limit is spent. Try again later.", **self.advice}
            advice = known.get(response.status_code, f"Check {self.setting}, or try again later.")
            raise InputError(f"{self.name} answered with status {response.status_code}. {advice}")
        try:
            reply = response.json()
        except ValueError:
            reply = None
        if not isinstance(reply, dict):
            raise InputError(f"{self.name}'s answer is no search result. Check {self.setting}.")
        return reply

    def _get(self, parameters: dict[str, str], headers: dict[str, str]) -> requests.Response:
        if not is_web_url(self.url):
            raise InputError(f"{self.setting} must be an address that starts with http:// or https://.")
        try:
            return requests.get(
                self.url,
                parameters,
                headers={"Accept": "application/json", "User-Agent": "topkcrawler", **headers},
                timeout=_TIMEOUT,
                # A redirect would carry the key to wherever it points.
                allow_redirects=_KEY_HEADER not in headers,
            )
        except requests.RequestException as error:
            # The error's own text can quote a password in the address.
            raise InputError(
                f"Cannot reach {self.name} at {without_credentials(self.url)} ({type(error).__name__}). "
                f"Check {self.setting} and the network."
            ) from None


def _seconds_to_wait(response: requests.Response) -> float:
    """Brave names a wait for each of its windows, the shortest first."""
    stated = response.headers.get("X-RateLimit-Reset") or response.headers.get("Retry-After") or ""
    first = stated.partition(",")[0].strip()
    return float(first) if first.isdecimal() else 1.0


def _member(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, dict) else None


def _results(page: object) -> Iterator[WebResult]:
    for row in page if isinstance(page, list) else ():
        url, title = _member(row, "url"), str(_member(row, "title") or "")[:1000]
        if isinstance(url, str) and is_web_url(url) and url.isprintable():
            yield WebResult(url, visible_text(html.unescape(remove_tags(title))))
