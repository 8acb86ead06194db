"""The names of the files that `--content` writes."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from topkcrawler.page.addresses import record_id

_PAGE_SUFFIX = re.compile(r"\.([xs]?html?|php|aspx?|jsp)(\.gz)?$", re.IGNORECASE)
_UNSAFE = re.compile(r"[^\w.-]+")
_MOST_BYTES = 120


def content_names(urls: Sequence[str]) -> list[str]:
    """The last part of each address. Where several share it, each gains a hash of its whole address."""
    stems = [_stem(url) for url in urls]
    # Many file systems take A.txt and a.txt for one file.
    uses = Counter(stem.casefold() for stem in stems)
    return [
        f"{stem}.txt" if uses[stem.casefold()] == 1 else f"{stem}-{record_id(url)}.txt"
        for stem, url in zip(stems, urls, strict=True)
    ]


def _stem(url: str) -> str:
    try:
        last = urlsplit(url).path.rstrip("/").rpartition("/")[2]
    except ValueError:
        last = ""
    safe = _UNSAFE.sub("-", _PAGE_SUFFIX.sub("", unquote(last))).strip(".-")
    return safe.encode()[:_MOST_BYTES].decode(errors="ignore") or "index"
