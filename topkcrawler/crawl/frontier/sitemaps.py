"""Reads sitemaps, sitemap indexes, RSS and Atom."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

from lxml import etree

from topkcrawler.crawl.downloads.compression import gunzip
from topkcrawler.crawl.frontier.links import Link
from topkcrawler.page.addresses import absolute_url
from topkcrawler.page.tree import Element
from topkcrawler.textfiles import GZIP_MAGIC, marked_encoding

MAX_SITEMAP_BYTES = 50 * 1024 * 1024
"""The sitemap protocol's own limit."""

_FIRST_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<(?:[\w.-]{1,20}:)?(\w+)", re.DOTALL)
_ROOTS = (b"urlset", b"sitemapindex", b"rss", b"feed", b"RDF")
_ENTRIES = ("url", "sitemap", "item", "entry")
_URL_LINE = re.compile(rb"^[ \t]*(https?://\S+)[ \t\r]*$", re.MULTILINE)
_BARE_AMPERSAND = re.compile(rb"&(?![#\w]{1,10};)")


class Listing(NamedTuple):
    links: Iterator[Link]
    is_index: bool = False
    """Whether the links lead to further sitemaps."""


def may_be_listing(body: bytes) -> bool:
    """Judged by the first bytes, since servers give these files every content type."""
    return body.startswith(GZIP_MAGIC) or _root_name(body) in _ROOTS or _is_plain_list(body)


def _root_name(body: bytes) -> bytes | None:
    start = body[:8192]
    if encoding := marked_encoding(start):
        start = start.decode(encoding, "replace").encode()
    return next((match[1] for match in _FIRST_TAG.finditer(start) if match[1]), None)


def _is_plain_list(body: bytes) -> bool:
    return _URL_LINE.match(body[:4096].removeprefix(codecs.BOM_UTF8).lstrip()) is not None


def read_listing(body: bytes, url: str) -> Listing | None:
    """None if it is no sitemap or feed. Raises LimitError or UnreadablePageError for a bad gzip file."""
    if body.startswith(GZIP_MAGIC):
        body = gunzip(body, MAX_SITEMAP_BYTES)
    if not marked_encoding(body[:64].removeprefix(codecs.BOM_UTF8)):
        # The parser would drop an ampersand that the site forgot to escape.
        body = body.removeprefix(codecs.BOM_UTF8).lstrip()
        if _is_plain_list(body):
            return Listing(Link(line[1].decode(errors="replace")) for line in _URL_LINE.finditer(body))
        if b"<![CDATA[" not in body:
            body = _BARE_AMPERSAND.sub(b"&amp;", body)
    root = _root_name(body)
    return Listing(_entries(body, url), root == b"sitemapindex") if root in _ROOTS else None


def _entries(body: bytes, base_url: str) -> Iterator[Link]:
    events = etree.iterparse(BytesIO(body), recover=True, resolve_entities=False, remove_comments=True)
    with suppress(etree.XMLSyntaxError):
        for _, element in events:
            if isinstance(element.tag, str) and element.tag.rpartition("}")[2] in _ENTRIES:
                if (address := _address(element)) and (url := absolute_url(address, base_url)):
                    yield Link(
                        url, element.findtext("{*}title") or element.findtext("{*}news/{*}title") or ""
                    )
                element.clear()
                while (parent := element.getparent()) is not None and element.getprevious() is not None:
                    del parent[0]


def _address(entry: Element) -> str | None:
    if location := entry.findtext("{*}loc"):
        return location
    for link in entry.iterfind("{*}link"):
        if link.get("rel", "alternate") == "alternate" and (address := link.get("href") or link.text):
            return address
    permalink = (entry.findtext("{*}guid") or "").strip()
    return permalink if permalink.startswith("http") else None
