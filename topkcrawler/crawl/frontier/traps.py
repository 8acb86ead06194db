"""Recognises calendars, faceted searches and endless pagination, and gives up on those that yield nothing."""

import re
from collections import Counter
from urllib.parse import parse_qsl, urlsplit

from topkcrawler.page.pagination import without_page_number

PATIENCE = 20
"""How many pages of one family may be fetched in a row without leading to anything."""

_DATE = re.compile(r"(?<!\d)(?:1[89]|2\d)\d\d(?:[-/]\d\d?){1,2}(?=/?$)")
_NUMBER = re.compile(r"\d+")
_CALENDAR_WORD = re.compile(r"/(?:calendar|agenda)s?\b", re.IGNORECASE)
_FACET_PARAMETER = re.compile(
    r"sort|order|filter|facet|colou?r|size|brand|price|view|date|day|week|month|year|share|replytocom|^[qs]$",
    re.IGNORECASE,
)
_IDENTIFYING_PARAMETER = re.compile(
    r"p|t|v|title|slug|article|post|story|(?:page|post|article|story)?_?id", re.I
)
_MOST_SEGMENTS = 15


def has_repeating_path(url: str) -> bool:
    """Whether the path repeats its segments, as when a relative link is followed recursively."""
    segments = [segment for segment in urlsplit(url).path.split("/") if segment and not segment.isdigit()]
    return len(segments) > _MOST_SEGMENTS or len(segments) - len(set(segments)) >= 3


def variant_family(url: str) -> str | None:
    """A name shared by the dates of one calendar or the facets of one search. None for an ordinary page."""
    parts = urlsplit(without_page_number(url))
    if _DATE.search(parts.path) or (_CALENDAR_WORD.search(parts.path) and _NUMBER.search(parts.path)):
        return parts.netloc + _NUMBER.sub("0", parts.path)
    parameters = parse_qsl(parts.query, keep_blank_values=True)
    identity = [pair for pair in parameters if _IDENTIFYING_PARAMETER.fullmatch(pair[0])]
    facets = [pair for pair in parameters if pair not in identity]
    if len(facets) > 1 or any(_FACET_PARAMETER.search(name) or _DATE.match(value) for name, value in facets):
        return f"{parts.netloc}{parts.path}?{sorted(identity)}"
    return None


def pagination_family(url: str) -> str | None:
    """A name shared by the numbered pages of one hub."""
    first = without_page_number(url)
    return None if first == url else first


class Traps:
    """Counts each family's pages since one of them last led somewhere."""

    def __init__(self) -> None:
        self._unproductive: Counter[str] = Counter()

    def is_exhausted(self, family: str) -> bool:
        return self._unproductive[family] >= PATIENCE

    def enter(self, family: str) -> bool:
        """Count a fetch, unless the family is exhausted."""
        if self.is_exhausted(family):
            return False
        self._unproductive[family] += 1
        return True

    def reset(self, family: str) -> None:
        """Reset the family's count, since one of its pages gave something new."""
        self._unproductive.pop(family, None)
