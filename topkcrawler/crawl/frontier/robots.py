"""Fetches, reads and keeps each server's robots.txt, as RFC 9309 says."""

import asyncio
import re
import time
from dataclasses import dataclass, field

from protego import Protego
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http.request import NO_CALLBACK

from topkcrawler import compat
from topkcrawler.crawl.downloads.failures import http_failure, outcome_for_error
from topkcrawler.crawl.downloads.hosts import origin_of
from topkcrawler.crawl.meta import Meta, inherited_proxy
from topkcrawler.crawl.page_results import Failed, PageEnded, Skip
from topkcrawler.crawl.responses import defect_of
from topkcrawler.crawl.shared import once_per_crawler
from topkcrawler.page.addresses import is_web_url

READ_BYTES = 512 * 1024
RULES_SECONDS = 24 * 60 * 60
UNREACHABLE_SECONDS = 10 * 60
"""How long a server whose robots.txt could not be fetched is left alone."""

_OWN_TOKEN = "topkcrawler"
_TOKEN = re.compile(r"[\w-]+")
_COMPATIBLE_BOT = re.compile(r"compatible;\s*([\w-]+)", re.IGNORECASE)
_AGENT_LINE = re.compile(r"\s*user[ -]?agent\b\s*:?\s*([^\s#]*)", re.IGNORECASE)
_AI_INPUT = re.compile(
    r"\s*content-signals?\s*:\s*+(?P<path>/[^\s#]*+)?[^#]*?\bai-input\s*=\s*(?P<value>yes|no)\b",
    re.IGNORECASE,
)
_US, _OTHERS = "=us", "=others"


def product_token(user_agent: str | None) -> str:
    """A crawler's name in robots.txt: "foo" for "Foo/1.0" or "Mozilla (compatible; Foo)"."""
    if named := _COMPATIBLE_BOT.search(user_agent or ""):
        return named[1].lower()
    first = _TOKEN.search(user_agent or "")
    return first[0].lower() if first else _OWN_TOKEN


class Rules:
    """What a robots.txt says to one crawler."""

    def __init__(self, body: bytes = b"", token: str = "") -> None:
        if len(body) >= READ_BYTES:
            # Drop the truncated last line.
            body = body[: max(body.rfind(end, 0, READ_BYTES) for end in b"\r\n") + 1]
        lines = body.decode("utf-8-sig", "replace").splitlines()
        lines = [_with_agent_renamed(line, token) for line in lines]
        self._parsed = Protego.parse("\n".join(lines))
        self._ai_input = _ai_input_rules(lines) if any(map(_AI_INPUT.match, lines)) else None

    def allows(self, url: str) -> bool:
        return self._parsed.can_fetch(url, _US)

    def allows_ai_input(self, url: str) -> bool:
        """False where a Content-Signal line asks that the page is not given to a language model."""
        return self._ai_input is None or self._ai_input.can_fetch(url, _US)

    @property
    def crawl_delay(self) -> float | None:
        return self._parsed.crawl_delay(_US)

    @property
    def sitemaps(self) -> list[str]:
        return list(self._parsed.sitemaps)


def _with_agent_renamed(line: str, token: str) -> str:
    """Rename a User-agent line, since Protego matches any group whose name is a prefix of ours."""
    if (agent := _AGENT_LINE.match(line)) is None or agent[1] == "*":
        return line
    name = _TOKEN.search(agent[1])
    return f"User-agent: {_US if name and name[0].lower() == token else _OTHERS}"


def _ai_input_rules(lines: list[str]) -> Protego:
    """Rewrite the signals as Allow and Disallow lines, whose groups and paths work in the same way."""
    neutral = "Crawl-delay: 0"
    # A signal before the first group is for every crawler.
    rules = ["User-agent: *", neutral]
    for line in lines:
        if signal := _AI_INPUT.match(line):
            rules.append(
                f"{'Allow' if signal['value'].lower() == 'yes' else 'Disallow'}: {signal['path'] or '/'}"
            )
        elif line.partition("#")[0].strip():
            # Any other line still ends a group's run of User-agent lines.
            rules.append(line if _AGENT_LINE.match(line) else neutral)
    return Protego.parse("\n".join(rules))


@dataclass(slots=True)
class _Server:
    rules: Rules | None = None
    """The last that were read. They stay in force while a newer file cannot be fetched."""
    failure: PageEnded | None = None
    expires: float = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class RobotsFiles:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._token = product_token(
            crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        )
        self._servers: dict[str, _Server] = {}
        self._received: dict[Request, int] = {}
        crawler.signals.connect(self._stop_when_enough, signals.bytes_received)
        crawler.signals.connect(self._forget, signals.request_left_downloader)

    async def rules(self, request: Request) -> Rules:
        """The rules of the request's server. Raises PageEnded if its robots.txt is unreachable."""
        origin = origin_of(request.url)
        server = self._servers.get(origin) or self._servers.setdefault(origin, _Server())
        async with server.lock:
            if server.expires <= time.monotonic():
                try:
                    server.rules, seconds = await self._fetch(origin, request), RULES_SECONDS
                except Exception as error:  # any middleware or handler may refuse, each in its own way
                    server.failure, seconds = outcome_for_error(error), UNREACHABLE_SECONDS
                server.expires = time.monotonic() + seconds
        if server.rules is None:
            assert server.failure
            reason = f"Its robots.txt could not be fetched, which forbids the whole server. {server.failure}"
            cause = server.failure.cause
            raise Failed(cause, reason) if server.failure.outcome.is_unread else Skip(cause, reason)
        return server.rules

    async def allows_ai_input(self, request: Request | None) -> bool:
        """Whether the request's page may be sent to a language model. Saved pages have no robots.txt."""
        if not (request and is_web_url(request.url) and self._crawler.settings.getbool("ROBOTSTXT_OBEY")):
            return True
        try:
            return (await self.rules(request)).allows_ai_input(request.url)
        except PageEnded:
            return False

    def sitemaps(self, origin: str) -> list[str]:
        """The sitemaps in a server's robots.txt. Empty until a page of the server has been fetched."""
        server = self._servers.get(origin)
        return server.rules.sitemaps if server and server.rules else []

    async def _fetch(self, origin: str, source: Request) -> Rules:
        meta = {
            "dont_obey_robotstxt": True,
            "allow_offsite": True,
            # However large it says it is, the download is stopped once enough has come.
            "download_maxsize": 0,
            Meta.READ_BYTES: READ_BYTES,
            Meta.PASS_GATE: True,
            **inherited_proxy(source),
        }
        try:
            request = Request(f"{origin}/robots.txt", callback=NO_CALLBACK, meta=meta)
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            # A replay from the cache alone asks nothing of the server.
            if compat.cause_by_wording(error) in ("redirect loop", "not in the cache"):
                return Rules()
            raise
        if response.status >= 500:
            raise http_failure(response.status)
        if defect := defect_of(response):
            raise defect
        return Rules(response.body, self._token) if 200 <= response.status < 300 else Rules()

    def _stop_when_enough(self, data: bytes, request: Request) -> None:
        if Meta.READ_BYTES in request.meta:
            self._received[request] = self._received.get(request, 0) + len(data)
            if self._received[request] > 2 * request.meta[Meta.READ_BYTES]:
                raise StopDownload(fail=False)

    def _forget(self, request: Request) -> None:
        self._received.pop(request, None)


robots_for = once_per_crawler(RobotsFiles)
