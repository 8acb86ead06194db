"""Which links to fetch first: likely lists, then sitemaps, then hubs and their pagination, then the rest."""

import re
from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from topkcrawler.crawl.frontier.page_links import Link
from topkcrawler.page.pagination import is_pager_link
from topkcrawler.page.text import words

# Few distinct values, since the scheduler keeps a queue for each.
SEED = 100
LIKELY_LIST = 60
SITEMAP = 50
RICH_HUB = 45
HUB = 30
DOUBTFUL_LIST = 10
REST = 0
LAST = -10

_LIKELY = 0.5
_HUB_WORDS = frozenset(
    "archive archives articles best blog categories category collections features guide guides "  # noqa: SIM905
    "hub lists picks ranking rankings resources reviews roundups section sections tag tags top "
    "topic topics".split()
)
_TEASER_WORDS = frozenset({"read", "more", "continue", "here", "comment", "comments", "share"})
_UTILITY_PAGE_WORDS = frozenset(
    "account cart checkout contact cookies login logout privacy register signin signup "  # noqa: SIM905
    "subscribe terms".split()
)
_PAGE_SUFFIX = re.compile(r"\.(?:s?html?|php|aspx?)$")


def slug_text(url: str) -> str:
    """The words of the address's wordiest segment: "10 best laptops" of /tech/10-best-laptops/4411."""
    segments = _PAGE_SUFFIX.sub("", unquote(urlsplit(url).path)).replace("_", "-").split("/")
    slug = max((words(segment) for segment in reversed(segments)), key=len)
    return " ".join(slug) if len(slug) > 1 else ""


def list_promise(link: Link, promise: Callable[[str], float]) -> float:
    """From 0 to 1. A headline says more than a slug, which counts in full only where there is none."""
    by_text = promise(link.text) if link.text else 0.0
    if by_text >= _LIKELY or not (slug := slug_text(link.url)):
        return by_text
    return max(by_text, promise(slug) * (0.75 if link.text.count(" ") >= 4 else 1.0))


def is_likely(promise: float) -> bool:
    return promise >= _LIKELY


def link_priority(link: Link, promise: float, *, expands: bool, among_lists: bool) -> int:
    """`expands`: its own links would be followed. `among_lists`: it stands beside likely lists."""
    if is_likely(promise):
        return LIKELY_LIST + 5 * int((promise - _LIKELY) * 10)
    path = words(urlsplit(link.url).path.replace("_", "-"))
    if len(path) <= 3 and not _UTILITY_PAGE_WORDS.isdisjoint(path):
        return LAST
    if expands and (link.is_next or is_pager_link(link.url, link.text)):
        return RICH_HUB if among_lists else HUB
    text = words(link.text)
    if expands and len(path) <= 4 and len(text) <= 3 and slug_text(link.url).count(" ") <= 2:
        if not _HUB_WORDS.isdisjoint(path + text):
            return HUB + 5
        # Links to sections have short names; links to articles have a headline or "Read more".
        if text and _TEASER_WORDS.isdisjoint(text):
            return HUB - 5
    return DOUBTFUL_LIST + 5 * int(promise * 5) if promise >= 0.05 else REST
