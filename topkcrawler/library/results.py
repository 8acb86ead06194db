"""A search's answer for a person: how many lists match and why, and what to try where none does."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from topkcrawler.items import TopKList
from topkcrawler.knowledge.wordlists import BASE_LANGUAGE
from topkcrawler.library.names.concepts import read_concept
from topkcrawler.library.names.terms import folded, terms, written_words
from topkcrawler.library.query import Query
from topkcrawler.library.search import containing, search, titled
from topkcrawler.library.store import Library

_SHORTEST_CORRECTED = 4
_LEAST_LIKENESS = 0.78
_MOST_LETTERS_OFF = 2


@dataclass(frozen=True, slots=True)
class Results:
    query: Query
    """The one that was answered, which lacks what was `dropped`."""
    by_title: list[int]
    by_item: list[int]
    """Rows of the lists that match only with the names of their items."""
    dropped: list[str] = field(default_factory=list)
    """The words, time or place without which something was found."""
    suggestion: str | None = None
    """The query with the nearest word in place of each that no list has."""

    @property
    def total(self) -> int:
        return len(self.by_title) + len(self.by_item)

    def page(
        self, library: Library, limit: int | None, skip: int = 0
    ) -> list[tuple[TopKList, list[str] | None]]:
        """Each list and, unless it matches by its title, the names of the items by which it does."""
        rows, by_item = [*self.by_title, *self.by_item][skip:][:limit], set(self.by_item)
        return [
            (record, self._names(record) if row in by_item else None)
            for row, record in zip(rows, library.records(rows), strict=False)
        ]

    def _names(self, record: TopKList) -> list[str]:
        lacking = set(self.query.terms).difference(terms(f"{record.title} {record.concept or ''}"))
        joined = "".join(self.query.terms)
        words = ((item.name, terms(item.name)) for item in record.items)
        return [name for name, own in words if not lacking.isdisjoint(own) or joined in "".join(own)]


def results(library: Library, query: Query) -> Results:
    """The lists that match. Where none does, those that match with fewer words."""
    if (found := _matching(library, query)).total:
        return found
    unknown = _unknown(library, query.terms)
    found = _with_fewer(library, query, unknown) or found
    return replace(found, suggestion=_corrected(library, query, unknown))


def nearest_name(library: Library, name: str) -> str | None:
    """The name with the nearest word in place of each that no list has."""
    return _corrected(library, Query(name), _unknown(library, terms(name)))


def _unknown(library: Library, asked: Iterable[str]) -> list[str]:
    return [term for term in asked if not _matching(library, Query(term, (term,))).total]


def _matching(library: Library, query: Query) -> Results:
    return Results(query, titled(library, query), containing(library, query))


def _with_fewer(library: Library, query: Query, unknown: list[str]) -> Results | None:
    """Drop the words that no list has, and then one at a time whatever is missed least."""
    dropped = [*unknown, *query.small]
    fewer = replace(query, terms=tuple(term for term in query.terms if term not in unknown), small=())
    # "Software" alone is no answer to "dentist software".
    while set(fewer.terms) - query.vague:
        if (found := _matching(library, fewer)).total:
            return replace(found, dropped=[_as_typed(word, query) for word in dropped])
        ways = {
            term: replace(fewer, terms=tuple(t for t in fewer.terms if t != term)) for term in fewer.terms
        }
        ways = {term: way for term, way in ways.items() if set(way.terms) - query.vague}
        if fewer.time:
            ways[fewer.time] = replace(fewer, when=None)
        if fewer.where:
            ways[fewer.where.text] = replace(fewer, where=None)
        if not ways:
            break
        losses = {word: _loss(word, query, _matching(library, way)) for word, way in reversed(ways.items())}
        dropped.append(min(losses, key=losses.__getitem__))
        fewer = ways[dropped[-1]]
    return None


def _loss(word: str, query: Query, left: Results) -> tuple[int, ...]:
    """A key that sorts first what to drop: the time or the place, and of "cheap crms" the "cheap"."""
    is_head = word in read_concept(query.concept, BASE_LANGUAGE).heads
    return not left.total, word in query.terms, not left.by_title, is_head, left.total


def _as_typed(term: str, query: Query) -> str:
    return _word_for(term, query.text) or term


def _word_for(term: str, text: str) -> str | None:
    return next((word for word in written_words(text.lower()) if terms(word) == [term]), None)


def _corrected(library: Library, query: Query, unknown: list[str]) -> str | None:
    text = query.text.lower()
    for term in unknown:
        if (typed := _word_for(term, text)) and (meant := _nearest_word(library, term)):
            text = text.replace(typed, meant)
    return text if folded(text) != folded(query.text) else None


def _nearest_word(library: Library, term: str) -> str | None:
    """The word of a title or a name that is most like the term, and starts with the same letter."""
    if len(term) < _SHORTEST_CORRECTED or not term.isalpha():
        return None
    rows = library.select(
        "SELECT term FROM vocabulary WHERE term >= ? AND term < ? AND col = 'words' "
        "AND abs(length(term) - ?) <= ?",
        (term[0], chr(ord(term[0]) + 1), len(term), _MOST_LETTERS_OFF),
    )
    for near in get_close_matches(term, [known for (known,) in rows], cutoff=_LEAST_LIKENESS):
        for record in search(library, Query(near, (near,)), 1):
            texts = [record.title, record.concept or "", *(item.name for item in record.items)]
            return _word_for(near, " ".join(texts)) or near
    return None
