"""Keeps pages from leading the crawler to files and to private, loopback and link-local addresses."""

import asyncio
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.http import Response
from scrapy.utils.spider import DefaultSpider
from twisted.internet.interfaces import IResolutionReceiver
from zope.interface import implementer

from topkcrawler import compat
from topkcrawler.crawl.downloads.hosts import host_of, is_loopback, is_public, numeric_address
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.page_results import Skip
from topkcrawler.crawl.shared import Component
from topkcrawler.crawl.spider import ListSpider, is_own_crawl

Address = IPv4Address | IPv6Address


class AddressGuard(Component):
    """A downloader middleware for every request: links, redirects, sitemaps and a browser's resources.

    It asks the reactor's resolver, whose cache then gives the connection the same answer.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        spider = crawler.spider
        seeds = spider.seeds.urls if isinstance(spider, ListSpider) else []
        self._seeded = {host_of(seed.url) for seed in seeds if seed.trusted}
        # In `scrapy shell` and `scrapy fetch`, the user types each address.
        self._typed = isinstance(spider, DefaultSpider) or spider is None
        self._guards_all = is_own_crawl(crawler.spidercls, crawler.settings)
        self._cached = crawler.settings.getbool("HTTPCACHE_ENABLED")
        if self._guards_all:
            crawler.signals.connect(self._trust_more_roots, signals.spider_opened)
        self._lookups: dict[str, asyncio.Future[list[Address]]] = {}

    async def process_request(self, request: Request) -> None:
        scheme, host = request.url.partition(":")[0], host_of(request.url)
        if scheme == "data" or not self._is_guarded(request):
            return
        if not self._guards_all:
            # The spider fetched that page itself.
            self._seeded.add(host_of(request.meta[Meta.REFERRER]))
        if self._is_start_request(request):
            self._seeded.add(host)
            return
        if scheme not in ("http", "https"):
            raise Skip("address", f"Pages may not lead to {scheme}: addresses.")
        if str(request.meta.get(Meta.REFERRER)).startswith("file:"):
            raise Skip("address", "A saved page causes no network request.")
        # A worker learns here of the hosts that another one was seeded with.
        if seed_host := request.meta.get(Meta.SEED_HOST):
            self._seeded.add(seed_host)
        if host in self._seeded:
            return
        if is_loopback(host):
            raise _refusal(host)
        # With a cache, no name is looked up before the request is known to need the network.
        if numeric_address(host) or not self._cached:
            self._check(host, await self._addresses(host))

    async def check_name(self, request: Request) -> None:
        """The last check before the network. A name without an address is left to any proxy."""
        host = host_of(request.url)
        if request.url.startswith("http") and self._is_guarded(request) and host not in self._seeded:
            addresses = await self._addresses(host)
            if not addresses and not request.meta.get("proxy"):
                raise CannotResolveHostError(f"No address was found for {host}.")
            self._check(host, addresses)

    def process_response(self, request: Request, response: Response) -> Response:
        """Without a DNS cache, a name could give the connection another answer than it gave the check."""
        host = host_of(request.url)
        is_direct = "cached" not in response.flags and not request.meta.get("proxy")
        if response.ip_address and is_direct and self._is_guarded(request) and host not in self._seeded:
            self._check(host, [response.ip_address])
        return response

    def _trust_more_roots(self) -> None:
        compat.trust_more_roots(self.crawler.engine)

    def _is_guarded(self, request: Request) -> bool:
        return self._guards_all or Meta.REFERRER in request.meta

    def _is_start_request(self, request: Request) -> bool:
        """Whether it is the start request of a spider that makes its own."""
        meta = request.meta
        started = self._typed or meta.get("is_start_request", False)
        return bool(started) and Meta.SEED_HOST not in meta and "redirect_urls" not in meta

    def _check(self, host: str, addresses: Iterable[Address]) -> None:
        if not all(map(is_public, addresses)):
            raise _refusal(host)

    async def _addresses(self, host: str) -> list[Address]:
        number = numeric_address(host)
        return [number] if number else await self._resolve(host)

    async def _resolve(self, host: str) -> list[Address]:
        """Requests share one lookup, or a later answer could replace the checked one in the cache."""
        from twisted.internet import reactor

        lookup = self._lookups.get(host)
        if lookup is None:
            lookup = self._lookups[host] = asyncio.get_running_loop().create_future()
            lookup.add_done_callback(lambda _: self._lookups.pop(host))
            try:
                reactor.nameResolver.resolveHostName(_Receiver(lookup), host)
            except ValueError:
                lookup.set_result([])
        return await asyncio.shield(lookup)


class UnknownHosts(Component):
    """The second half of AddressGuard, and off without it. It runs when the cache and any proxy are known."""

    async def process_request(self, request: Request) -> None:
        if guard := self.crawler.get_downloader_middleware(AddressGuard):
            await guard.check_name(request)


def _refusal(host: str) -> Skip:
    return Skip("address", f"{host} is a private or local address. To crawl it, give it as a seed.")


@implementer(IResolutionReceiver)
class _Receiver:
    def __init__(self, lookup: asyncio.Future[list[Address]]) -> None:
        self._lookup = lookup
        self._addresses: list[Address] = []

    def resolutionBegan(self, resolutionInProgress: Any) -> None:
        pass

    def addressResolved(self, address: Any) -> None:
        self._addresses.append(ip_address(address.host))

    def resolutionComplete(self) -> None:
        self._lookup.set_result(self._addresses)
