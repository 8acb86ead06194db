"""Reads sitemaps, sitemap indexes, RSS and Atom."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from html.entities import html5
from io import BytesIO
from typing import NamedTuple
from urllib.parse import urlsplit

from lxml import etree

from topkcrawler.crawl.downloads.compression import gunzip
from topkcrawler.crawl.frontier.page_links import Link
from topkcrawler.page.addresses import absolute_url
from topkcrawler.page.tree import Element
from topkcrawler.textfiles import GZIP_MAGIC, marked_encoding

MAX_SITEMAP_BYTES = 50 * 1024 * 1024
"""The sitemap protocol's own limit."""

_FIRST_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<(?:[\w.-]{1,20}:)?(\w+)", re.DOTALL)
_ROOTS = (b"urlset", b"sitemapindex", b"rss", b"feed", b"RDF")
_ENTRIES = ("url", "sitemap", "item", "entry")
_URL_LINE = re.compile(rb"^[ \t]*(https?://\S+)[ \t\r]*$", re.MULTILINE)
_REFERENCE = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#\d{1,7};|#[xX][0-9a-fA-F]{1,6};)(\w{1,32};)?", re.DOTALL
)
_DECLARATION = re.compile(r"<\?xml[^>]*>")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_DATE_IN_URL = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?:\D{0,7}(0[1-9]|1[0-2])(?:\D{0,5}(0[1-9]|[12]\d|3[01]))?)?(?!\d)"
)


class Listing(NamedTuple):
    links: Iterator[Link]
    is_index: bool = False
    """Whether the links lead to further sitemaps. Those come newest first."""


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
    if encoding := marked_encoding(body[:64]):
        body = _DECLARATION.sub("", body.decode(encoding, "replace"), count=1).encode()
    body = body.lstrip()
    if _is_plain_list(body):
        return Listing(Link(line[1].decode(errors="replace")) for line in _URL_LINE.finditer(body))
    if (root := _root_name(body)) not in _ROOTS:
        return None
    entries = _entries(_REFERENCE.sub(_numeric_references, body), url)
    if root == b"sitemapindex":
        newest_first = sorted(
            entries, key=lambda entry: entry.changed or _date_in(entry.link.url), reverse=True
        )
        return Listing((entry.link for entry in newest_first), is_index=True)
    return Listing(entry.link for entry in entries)


def _numeric_references(found: re.Match[bytes]) -> bytes:
    """A named character, or an ampersand that the site forgot to escape, as references by number.

    After its first complaint about a file, the parser drops every name, even that of `&amp;`.
    """
    if found[0].startswith(b"<"):
        return found[0]
    name = found[1] or b""
    text = html5.get(name.decode())
    return b"".join(b"&#%d;" % ord(char) for char in text) if text else b"&#38;" + name


class _Entry(NamedTuple):
    link: Link
    changed: str
    """Its <lastmod>. ISO dates sort as text, but for the hours between time zones."""


def _date_in(url: str) -> str:
    """Many indexes have the month in each sitemap's URL, and no <lastmod>."""
    parts = urlsplit(url)
    found = _DATE_IN_URL.search(f"{parts.path}?{parts.query}")
    return "-".join(filter(None, found.groups())) if found else ""


def _entries(body: bytes, base_url: str) -> Iterator[_Entry]:
    events = etree.iterparse(BytesIO(body), recover=True, resolve_entities=False, remove_comments=True)
    with suppress(etree.XMLSyntaxError):
        for _, element in events:
            if isinstance(element.tag, str) and element.tag.rpartition("}")[2] in _ENTRIES:
                if url := _address(element, base_url):
                    title = element.findtext("{*}title") or element.findtext("{*}news/{*}title") or ""
                    yield _Entry(Link(url, title), (element.findtext("{*}lastmod") or "").strip())
                element.clear()
                while (parent := element.getparent()) is not None and element.getprevious() is not None:
                    del parent[0]


def _address(entry: Element, base_url: str) -> str | None:
    if location := entry.findtext("{*}loc"):
        return absolute_url(location, base_url)
    for link in entry.iterfind("{*}link"):
        if link.get("rel", "alternate") == "alternate" and (address := link.get("href") or link.text):
            for element in [*reversed(list(link.iterancestors())), link]:
                base_url = absolute_url(element.get(_XML_BASE, ""), base_url) or base_url
            return absolute_url(address, base_url)
    permalink = (entry.findtext("{*}guid") or "").strip()
    return absolute_url(permalink, None) if permalink.startswith("http") else None
