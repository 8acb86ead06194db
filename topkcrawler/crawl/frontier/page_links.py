"""Reads a page's links from its bytes. Most pages are dropped by their titles, and so need no tree."""

import html
import logging
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from scrapy.linkextractors import IGNORED_EXTENSIONS

from topkcrawler.page.addresses import absolute_url, is_web_url, without_credentials, without_tracking
from topkcrawler.page.document import Page
from topkcrawler.page.tree import Element, parse

logger = logging.getLogger(__name__)

MAX_LINKS = 50_000
"""On one page: as many as a sitemap may hold."""

_FILE_SUFFIXES = frozenset(IGNORED_EXTENSIONS) | {
    *("avif", "csv", "eot", "epub", "gz", "ics", "json", "mjs", "mkv", "otf", "tgz", "ttf", "txt"),
    *("atom", "warc", "wasm", "woff", "woff2", "xml"),
}
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/?]*", re.IGNORECASE)
_LONGEST_ANCHOR = 16 * 1024
_LONGEST_TEXT = 200
_LONGEST_URL = 2000

# Repeats are possessive and every construct may end with the file, so that matching stays linear.
_VALUE = rb"""(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)"""
_ATTRIBUTES = rb"[^>=]*+(?:=\s*+%b[^>=]*+)*+>?" % _VALUE
_BEFORE_HREF = rb"(?>[\s/]*+(?!href\s*+=)[^\s/>][^\s/>=]*+(?:\s*+=\s*+%b)?)*+[\s/]*+" % _VALUE
# An escaped quote shows that the tag is only text in another tag's attribute.
_HREF = rb"href\s*+=\s*+(?!\\|&quot;)(?P<href>%b)" % _VALUE
_SCRIPT = rb"script(?=[\s>])(?![^<>]*+(?<=/)>)[^<]*+(?><(?!/script)[^<]*+)*+"
_COMMENT = rb"!--(?:-?>|[^-]*+(?>-(?!-!?>)[^-]*+)*+)"
_LINKING_TAG = re.compile(
    rb"<(?=[!abls])(?:(?P<name>a|area|link|base)\s%b(?:%b)?%b|%b|%b)"
    % (_BEFORE_HREF, _HREF, _ATTRIBUTES, _SCRIPT, _COMMENT),
    re.IGNORECASE,
)
_REL = re.compile(rb"""[\s"']rel\s*+=\s*+(%b)""" % _VALUE, re.IGNORECASE)
_ANCHOR_END = re.compile(rb"</?[aA][\s>]")
# In an address, a reference needs its semicolon: ?a=1&copy=2 holds none.
_CHARACTER_REFERENCE = re.compile(r"&#?\w{1,32};")


class Link(NamedTuple):
    url: str
    text: str = ""
    is_next: bool = False
    """Whether the page marks it as its continuation."""


class PageLinks:
    """The links in a page's markup. Comments and scripts hold none."""

    def __init__(self, page: Page) -> None:
        self.anchors: dict[str, list[re.Match[bytes]]] = {}
        """The start tags of each href. A teaser often links by a picture, a headline and "Read more"."""
        self.sitemaps: list[str] = []
        """The hrefs of its <link rel=sitemap> tags."""
        base = ""
        for tag in _LINKING_TAG.finditer(page.utf8):
            if not (tag["href"] and (href := _href(tag["href"]))):
                continue
            name = tag["name"].lower()
            if name == b"base":
                base = base or href
            elif name != b"link" or b"next" in (relations := _relations(tag)):
                self.anchors.setdefault(href, []).append(tag)
            elif b"sitemap" in relations:
                self.sitemaps.append(href)
            if len(self.anchors) > MAX_LINKS:
                logger.warning("%s has over %s links. The rest are not followed.", page.url, f"{MAX_LINKS:,}")
                break
        self.url = page.url or ""
        self.base_url = absolute_url(base, self.url) or self.url

    def read(self, href: str, url: str) -> Link:
        """The link with the longest of its anchors' texts."""
        tags = self.anchors[href]
        anchors = (anchor for tag in tags[:4] for anchor in parse(_markup(tag)).iter("a", "area", "link"))
        text = max((text for anchor in anchors for text in _texts(anchor)), key=len, default="")
        return Link(url, text, any(b"next" in _relations(tag) for tag in tags))


def _href(value: bytes) -> str:
    href = value.strip(b"\"'").decode(errors="replace")
    if "&" in href:
        href = _CHARACTER_REFERENCE.sub(lambda reference: html.unescape(reference[0]), href)
    return href.partition("#")[0].strip()


def _relations(tag: re.Match[bytes]) -> list[bytes]:
    return rel[1].strip(b"\"'").lower().split() if (rel := _REL.search(tag[0])) else []


def _markup(tag: re.Match[bytes]) -> bytes:
    """The element that the tag starts."""
    limit = tag.start() + _LONGEST_ANCHOR
    if tag["name"].lower() != b"a":
        return tag[0][:_LONGEST_ANCHOR]
    end = _ANCHOR_END.search(tag.string, tag.end(), limit)
    return tag.string[tag.start() : end.start() if end else limit]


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
