"""Reads a page's links from the tree that the page already has."""

import html
import logging
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from scrapy.linkextractors import IGNORED_EXTENSIONS

from topkcrawler.page.addresses import absolute_url, is_web_url, without_credentials, without_tracking
from topkcrawler.page.document import Page
from topkcrawler.page.tree import Element

logger = logging.getLogger(__name__)

MAX_LINKS = 50_000
"""On one page: as many as a sitemap may hold."""

_FILE_SUFFIXES = frozenset(IGNORED_EXTENSIONS) | {
    *("avif", "csv", "eot", "epub", "gz", "ics", "json", "mjs", "mkv", "otf", "tgz", "ttf", "txt"),
    *("atom", "warc", "wasm", "woff", "woff2", "xml"),
}
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/?]*", re.IGNORECASE)
_HREF = re.compile(rb"""<[aA]\s[^<>]{0,500}?(?i:href)\s*=\s*["']?([^\s"'<>#]+)""")
_LONGEST_TEXT = 200
_LONGEST_URL = 2000


class Link(NamedTuple):
    url: str
    text: str = ""
    is_next: bool = False
    """Whether the page marks it as its continuation."""


def anchors_by_href(page: Page) -> dict[str, list[Element]]:
    """A teaser often links to its article three times: by a picture, a headline and "Read more"."""
    found: dict[str, list[Element]] = {}
    for anchor in page.root.iter("a", "area", "link"):
        if (href := anchor.get("href")) and (anchor.tag != "link" or anchor.get("rel") == "next"):
            found.setdefault(href.partition("#")[0].strip(), []).append(anchor)
            if len(found) > MAX_LINKS:
                logger.warning("%s has over %s links. The rest are not followed.", page.url, f"{MAX_LINKS:,}")
                break
    found.pop("", None)
    return found


def linked_sitemaps(page: Page) -> list[str]:
    """The addresses in the page's <link rel=sitemap> tags."""
    links = (link for link in page.root.iter("link") if "sitemap" in link.get("rel", "").lower().split())
    return [
        url
        for link in links
        if link.get("href") and (url := absolute_url(link.get("href", ""), page.base_url))
    ]


def hrefs_in(page: Page) -> set[str]:
    """About the same addresses, read from the markup without building a tree."""
    found = islice(_HREF.finditer(page.utf8), MAX_LINKS)
    return {html.unescape(href[1].decode(errors="replace")) for href in found}


def page_address(reference: str, base_url: str | None) -> str | None:
    """The address to fetch for a link, or None where it leads to no web page."""
    url = absolute_url(reference, base_url) if len(reference) <= _LONGEST_URL else None
    if url is None or not is_web_url(url):
        return None
    url = without_credentials(without_tracking(_SESSION_IN_PATH.sub("", url)))
    parts = urlsplit(url)
    _, dot, suffix = parts.path.rpartition(".")
    if dot and suffix.lower() in _FILE_SUFFIXES:
        return None
    return url if parts.path else parts._replace(path="/").geturl()


def read_link(url: str, anchors: list[Element]) -> Link:
    """The link with the fullest of its anchors' texts."""
    text = max((text for anchor in anchors[:4] for text in _texts(anchor)), key=len, default="")
    return Link(url, text, any("next" in anchor.get("rel", "").lower().split() for anchor in anchors))


def _texts(anchor: Element) -> Iterator[str]:
    # A whole teaser may stand in one link; its headline is then the title.
    heading = next(anchor.iter("h1", "h2", "h3", "h4"), anchor)
    shown = ""
    for piece in heading.itertext():
        shown += " " + str(piece)[:_LONGEST_TEXT]
        if len(shown) > 4 * _LONGEST_TEXT:
            break
    image = next(anchor.iter("img"), None) if not shown.strip() else None
    for text in (
        shown,
        anchor.get("title"),
        anchor.get("aria-label"),
        image is not None and image.get("alt"),
    ):
        if text:
            yield " ".join(text.split())[:_LONGEST_TEXT]


class UrlFilter(NamedTuple):
    """A site spider's `allow` and `deny`."""

    allow: Sequence[re.Pattern[str]] = ()
    deny: Sequence[re.Pattern[str]] = ()

    def allows(self, url: str) -> bool:
        allowed = not self.allow or any(pattern.search(url) for pattern in self.allow)
        return allowed and not any(pattern.search(url) for pattern in self.deny)
