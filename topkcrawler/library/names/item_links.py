"""Normalises items' links, so that two names which link to one page can be joined."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

from topkcrawler.items import ListItem, TopKList
from topkcrawler.page.addresses import is_web_url, site_of, without_tracking

# A link to the same page in another language, or to its prices, leads to the same thing.
_SIDE_PATH = re.compile(r"^/[a-z]{2}(?:[-_][a-z]{2})?(?=/|$)|/(?:index\.\w+|pricing)?/?$")
_NO_LETTER = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class Link:
    site: str
    page: str
    """The same for addresses that differ only in scheme, "www", tracking or a fragment."""
    is_home: bool

    def is_named_after(self, word: str) -> bool:
        """Whether the site is named after this word, as getharvest.com is after "harvest"."""
        return len(word) > 2 and word in _NO_LETTER.sub("", self.site.partition(".")[0])


def link_of(item: ListItem, record: TopKList) -> Link | None:
    """The item's link. None for an unresolved affiliate link, and for a link to the list's own site."""
    url = item.destination or (None if item.affiliate else item.url)
    link = _read(url) if url else None
    return link if link and link.site != record.site else None


@lru_cache(maxsize=65536)
def _read(url: str) -> Link | None:
    if not is_web_url(url) or not (site := site_of(url)):
        return None
    parts = urlsplit(without_tracking(url))
    rest = _SIDE_PATH.sub("", parts.path) + (f"?{parts.query}" if parts.query else "")
    host = (parts.hostname or "").removeprefix("www.")
    return Link(site, host + rest, is_home=not rest)
