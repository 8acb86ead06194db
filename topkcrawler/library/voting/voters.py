"""Which lists vote on a query."""

import re
from collections.abc import Hashable, Sequence, Set
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

from topkcrawler.errors import InputError
from topkcrawler.items import TopKList
from topkcrawler.knowledge.wordlists import BASE_LANGUAGE
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.names.list_concepts import Concept, concept_of, read_concept
from topkcrawler.library.names.publishers import is_site_name
from topkcrawler.library.names.terms import (
    folded,
    is_unknown_word,
    language_of,
    listed_terms,
    other_forms,
    terms,
    with_translations,
    written_words,
)
from topkcrawler.library.names.things import Things
from topkcrawler.library.search.fulltext import on_topic
from topkcrawler.library.search.query_reader import Query
from topkcrawler.library.store import Library

_SEPARATOR = re.compile(r" [-–—·»|]+ |: ")
_FEWEST_SHARED = 2
_LEAST_SHARE = 0.4
"""Of a list's things, for it to be on the subject though its concept reads otherwise."""


@dataclass(frozen=True, slots=True)
class Selection:
    """The lists that match a query, with those that the user added and without those removed, by id."""

    query: Query | None = None
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    topics: tuple[Query, ...] = ()
    """Several queries, in place of one."""
    rows: tuple[int, ...] = ()
    """The rows of lists that match whatever their titles say."""

    @property
    def is_empty(self) -> bool:
        return not (self.queries or self.added or self.rows)

    @property
    def queries(self) -> tuple[Query, ...]:
        return (self.query,) if self.query else self.topics

    @property
    def concepts(self) -> list[Concept]:
        return [read_concept(query.concept, BASE_LANGUAGE) for query in self.queries]


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A matching list that has no vote."""

    record: TopKList
    reason: str
    is_gone: bool = False


class _Fit(IntEnum):
    """How well a list's concept fits a query."""

    SAME = 0
    NEAR = 1
    """The heads agree, but only one side is software: "Podcasts" for "podcast apps"."""
    OTHER = 2
    OPPOSITE = 3
    SITE_NAME = 4
    """The query's words are only in the site's name."""


def voters(library: Library, selection: Selection, aliases: Aliases) -> tuple[list[TopKList], list[LeftOut]]:
    """The lists that vote, copies among them, and those that match but do not."""
    added, removed = (_lists_by_id(library, ids) for ids in (selection.added, selection.removed))
    gone, read = library.absences(), cache(lambda row: list(library.records([row])))
    chosen = {record.id: record for row in selection.rows for record in read(row)} | added
    left_out: dict[str, LeftOut] = {}
    for query in selection.queries:
        # Lists that lack the query's generic words are looked at too, so that none is left out unreported.
        matching = [record for row in on_topic(library, query) for record in read(row)]
        kept, others = _split_by_subject([each for each in matching if each.id not in gone], query, aliases)
        chosen |= {record.id: record for record in (*kept, *(each for each in matching if each.id in gone))}
        left_out |= {left.record.id: left for left in others}
    absent = {
        list_id: LeftOut(record, f"it is gone since {gone[list_id].seen_at[:10]}", is_gone=True)
        for list_id, record in chosen.items()
        if list_id in gone
    }
    left_out = absent | {list_id: left for list_id, left in left_out.items() if list_id not in chosen}
    left_out |= {list_id: LeftOut(record, "you removed it") for list_id, record in removed.items()}
    return [record for record in chosen.values() if record.id not in left_out], list(left_out.values())


def _lists_by_id(library: Library, ids: Sequence[str]) -> dict[str, TopKList]:
    """Without those that the library did not have yet, if it is read as of a date."""
    for list_id in ids:
        if library.ever().get(list_id) is None:
            raise InputError(f"The library has no list with the id {list_id}. `search` and `merge` show ids.")
    return {record.id: record for record in map(library.get, ids) if record}


def _split_by_subject(
    records: list[TopKList], query: Query, aliases: Aliases
) -> tuple[list[TopKList], list[LeftOut]]:
    """Set aside lists that have the query's words but rank something else, unless no other is left."""
    fits = [(record, _fit(record, query)) for record in records]
    best = min((fit for _, fit in fits if fit is not _Fit.SITE_NAME), default=_Fit.SAME)
    kept = [record for record, fit in fits if fit is best]
    doubtful = [record for record, fit in fits if best < fit <= _Fit.OTHER]
    # A concept can be misread; a list that names the same things as the others is about the same.
    things = Things([*kept, *doubtful] if doubtful else [], aliases)
    known = {things.named(item.name) for record in (kept if doubtful else []) for item in record.items}
    left_out = []
    for record, fit in fits:
        if fit is best:
            continue
        named = {things.named(item.name) for item in record.items} if fit <= _Fit.OTHER else set()
        if bool(named & known) if fit is _Fit.NEAR else shares_enough(named, known):
            kept.append(record)
        else:
            ranks = "the worst" if fit is _Fit.OPPOSITE else record.concept or "something else"
            left_out.append(LeftOut(record, f"it ranks {ranks}"))
    return kept, left_out


def shares_enough(named: Set[Hashable], known: Set[Hashable]) -> bool:
    """Whether so many of a list's things are those of a topic that it is on that topic too."""
    return len(named & known) >= max(_FEWEST_SHARED, _LEAST_SHARE * len(named))


def _fit(record: TopKList, query: Query) -> _Fit:
    if is_worst_of_list(record) and listed_terms("library.dispraise_words").isdisjoint(query.terms):
        return _Fit.OPPOSITE
    if not query.terms:
        return _Fit.SAME
    ranked = concept_of(record)
    if not ranked.terms.issuperset(query.subject) and _matches_by_site_name(record, query):
        return _Fit.SITE_NAME
    return _fit_of_concepts(ranked, read_concept(query.concept, language_of(record)), record.language)


@lru_cache(maxsize=4096)
def _fit_of_concepts(ranked: Concept, asked: Concept, language: str | None) -> _Fit:
    if not asked.heads:
        return _Fit.SAME if ranked.generic or not ranked.heads else _Fit.OTHER
    if not ranked.heads:
        return _Fit.SAME
    pairs = ((asked.heads, ranked.heads), (ranked.heads, asked.heads))
    if all(one.isdisjoint(other | other_forms(" ".join(other), language)) for one, other in pairs):
        return _Fit.OTHER
    is_alike = ranked.generic == asked.generic or (ranked.is_software and asked.is_software)
    # A CRM is CRM software, but a podcast is no podcast app.
    return _Fit.SAME if is_alike or all(map(is_unknown_word, asked.heads)) else _Fit.NEAR


def _matches_by_site_name(record: TopKList, query: Query) -> bool:
    """Whether a word of the query stands only in the part of the title that names the site."""
    parts = _SEPARATOR.split(record.title)
    names = [part for part in parts if is_site_name(part, record.site)] + record.title.split(" | ")[1:][-1:]
    own = [record.concept or "", *(part for part in parts if part not in names)]
    return any(term not in terms(" ".join(own)) for term in query.subject if term in terms(" ".join(names)))


def is_worst_of_list(record: TopKList) -> bool:
    """Whether it ranks the worst."""
    said, language = record.criterion or record.title, language_of(record)
    is_mixed = not with_translations(("best",), language).isdisjoint(written_words(folded(said)))
    return not is_mixed and not listed_terms("library.dispraise_words", language).isdisjoint(terms(said))
