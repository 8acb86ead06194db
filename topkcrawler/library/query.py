"""A query, read as a title: the words that a list must have, and its time and place."""

import re
import threading
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from topkcrawler.items import Title, When, Where
from topkcrawler.knowledge.places import Places
from topkcrawler.knowledge.tables import name_key
from topkcrawler.library.names.terms import terms
from topkcrawler.titles.anchors import numbers
from topkcrawler.titles.classifier import TitleClassifier
from topkcrawler.titles.tokens import LONGEST_TITLE, tokenise

_PRAISE = "best top greatest finest leading favorite favourite recommended ranked ranking rated list"
_LINKS = "a an and are at by during for from in is of on or the to what which with"
_ASKS_NOTHING = frozenset(terms(f"{_PRAISE} {_LINKS}"))
_LIMITS_OF_TIME = ("before", "after", "since", "until")
_RECENT_YEAR = re.compile(r"\b(?:this|(last)) year\b", re.IGNORECASE)
_EVERYWHERE = frozenset({"world", "earth", "globe", "worldwide"})


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    terms: tuple[str, ...] = ()
    k: int | None = None
    """Lists of this length come first, other things being equal."""
    when: When | None = None
    where: Where | None = None
    """Its `country` is set only where the place is a whole country."""

    @property
    def is_empty(self) -> bool:
        return not (self.terms or self.when or self.where)


class QueryReader:
    """Reads queries and titles, on any thread."""

    def __init__(self, models: Path | None = None) -> None:
        self._classifier = TitleClassifier.load(models)
        # A CRF tagger holds the sequence that it is working on.
        self._lock = threading.Lock()
        self._models = models

    @cached_property
    def _places(self) -> Places:
        return Places(self._models)

    def classify(self, title: str) -> Title | None:
        with self._lock:
            return self._classifier.classify(title)

    def read(self, text: str) -> Query:
        """Any text is a query: none of its characters is syntax."""
        text = " ".join(text.encode("utf-8", "replace").decode().split())[:LONGEST_TITLE]
        text = _RECENT_YEAR.sub(lambda found: str(date.today().year - bool(found[1])), text)
        with self._lock:
            title = self._classifier.read_query(text)
        rest, k = _without_k(text, title)
        # A time without dates, such as "Christmas" or "all time", stays among the words.
        when = title.when if title.when and (title.when.start or title.when.end) else None
        filters = terms(when.text) if when else []
        filters += _LIMITS_OF_TIME if when and when.relation != "during" else ()
        filters += terms(title.where.text) if title.where else ()
        asked = [term for term in terms(rest) if term not in _ASKS_NOTHING and term not in filters]
        where = self._where(title.where)
        if not (asked or when or where):
            asked = terms(text)
        return Query(text, tuple(dict.fromkeys(asked)), k, when, where)

    def _where(self, where: Where | None) -> Where | None:
        if where is None or _EVERYWHERE.issuperset(set(terms(where.text)) - _ASKS_NOTHING):
            return None
        place = self._places.find(name_key(where.text).removeprefix("the "))
        return where if place and place.kind == "country" else Where(where.text)


def _without_k(text: str, title: Title) -> tuple[str, int | None]:
    """Cut out the 10 of "top 10 crms", but not the 16 of "iphone 16 cases"."""
    tokens = tokenise(text) if title.k else []
    for number in numbers(tokens):
        beside = [token.lower for token in tokens[max(number.start - 1, 0) : number.stop + 1]]
        if number.k == title.k and (number.start == 0 or not {"top", "best", "the"}.isdisjoint(beside)):
            return f"{text[: tokens[number.start].start]} {text[tokens[number.stop - 1].end :]}", title.k
    return text, None
