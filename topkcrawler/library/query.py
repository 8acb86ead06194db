"""A query, read as a title: the words that a list must have, and its time and place."""

from dataclasses import dataclass

from topkcrawler.items import Title, When, Where
from topkcrawler.library.terms import terms
from topkcrawler.titles.classifier import TitleClassifier

_LONGEST_QUERY = 500
_PRAISE = "best top greatest finest leading favorite favourite recommended ranked ranking rated list"
_LINKS = "a an and are at by during for from in is of on or the to what which with"
_ASKS_NOTHING = frozenset(terms(f"{_PRAISE} {_LINKS}"))


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    terms: tuple[str, ...] = ()
    k: int | None = None
    """Lists of this length come first, other things being equal."""
    when: When | None = None
    where: Where | None = None
    country: str | None = None
    """The ISO code, where the place is a whole country."""

    @property
    def is_empty(self) -> bool:
        return not (self.terms or self.when or self.where)


def read_query(text: str, classifier: TitleClassifier) -> Query:
    """Any text is a query: none of its characters is syntax."""
    text = " ".join(text[:_LONGEST_QUERY].encode("utf-8", "replace").decode().split())
    title = classifier.read_query(text)
    when = title.when if title.when and (title.when.start or title.when.end) else None
    where = title.where if title.where and title.where.country else None
    asked = _subject(text, title)
    if not (asked or when or where):
        asked = terms(text)
    return Query(text, tuple(dict.fromkeys(asked)), title.k, when, where, where and where.country)


def _subject(text: str, title: Title) -> list[str]:
    return [term for term in terms(text) if term not in _ASKS_NOTHING]
