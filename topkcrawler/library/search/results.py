"""A search's answer for a person: the lists in order, what each lacks, and what else to try."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from topkcrawler.items import TopKList
from topkcrawler.library.names.spellings import parse_name
from topkcrawler.library.names.terms import other_forms, terms
from topkcrawler.library.search.fulltext import any_of, match_items, match_titles, matching_rows
from topkcrawler.library.search.query_reader import Query
from topkcrawler.library.search.relevance import Relevance
from topkcrawler.library.search.suggestions import is_known, suggest
from topkcrawler.library.store import Library

DEFAULT_LIMIT = 20
_TIME_OR_PLACE = 0.6
"""What each adds to a list's score, where a word adds 1."""
_ALL_WORDS_IN_ITEMS = 1.6
"""More than one word in a title gives, and less than ranking the thing asked for."""


class Hit(NamedTuple):
    record: TopKList
    lacks: list[str]
    """The query's words, time or place that the list does not have."""
    names: list[str]
    """The items that have words which its title lacks."""

    @property
    def note(self) -> str:
        """How it falls short of the query."""
        lacks = f"Lacks {_quoted(self.lacks, 'and')}." if self.lacks else ""
        return f"{lacks} Matches by an item: {', '.join(self.names)}".strip() if self.names else lacks


class Results:
    """First the lists whose titles have all the words, then those that rank the thing asked for.

    The time and the place rule lists out, unless no title has both them and all the words.
    """

    def __init__(self, library: Library, query: Query) -> None:
        self.query = query
        self._library = library
        self._relevance = relevance = Relevance(library, query)
        self.exact = match_titles(library, query)
        """The rows of the lists whose titles have it all. Those that rank the thing itself come first."""
        self.exact.sort(key=lambda row: row not in relevance.ranking_the_thing)
        self._by_item = set(match_items(library, query))
        self._limits: dict[str, set[int]] = {}
        """The query's time and place where they only raise a list, each with the lists that have it."""
        self._near = self._near_rows().difference(self.exact)
        self.total = len(self.exact) + len(self._near | self._by_item)

    def page(self, limit: int | None, skip: int = 0) -> list[Hit]:
        end = self.total if limit is None else skip + limit
        rows = (self.exact if end <= len(self.exact) else self.exact + self._others)[skip:end]
        exact = len(self.exact) - skip
        return [
            Hit(record, [], []) if place < exact else self._hit(row, record)
            for place, (row, record) in enumerate(zip(rows, self._library.records(rows), strict=False))
        ]

    def after(self, fresh: Sequence[TopKList], limit: int | None) -> list[Hit]:
        """The lists that a web search has just found, and then the library's that lack nothing."""
        ids = {record.id for record in fresh}
        stored = [hit for hit in self.page(limit) if hit.record.id not in ids and not (fresh and hit.lacks)]
        return [*(Hit(record, [], []) for record in fresh), *stored][:limit]

    @cached_property
    def unknown(self) -> list[str]:
        """The words that no list has."""
        words = [] if self.exact or self._by_item else self._relevance.words
        return [word.typed for word in words if not (word.is_minor or is_known(self._library, word.forms))]

    @cached_property
    def suggestion(self) -> str | None:
        """The query with a likelier word for each unknown one, and with words joined that belong together."""
        return None if self.exact else suggest(self._library, self.query.text, self.unknown)

    @property
    def note(self) -> str:
        """Why no result has all that was asked for."""
        if self.unknown:
            return f"No list has {_quoted(self.unknown, 'or')}."
        return "" if self.exact or not self.total else "No title has all of these words."

    def _near_rows(self) -> set[int]:
        query, relevance = self.query, self._relevance
        # A single word finds all its titles exactly.
        if relevance.thing is None or (self.exact and len(relevance.words) == 1):
            return set()
        if (query.time or query.where) and (self.exact or self._by_item):
            return relevance.within(query)
        if query.time:
            self._limits[query.time] = relevance.within(replace(query, where=None))
        if query.where:
            self._limits[query.where.text] = relevance.within(replace(query, when=None))
        return relevance.rows

    @cached_property
    def _others(self) -> list[int]:
        """Lists with an item of the very name come first, and then all by their scores."""
        scores = self._relevance.scores() if self._near else {}
        keys = {
            parse_name(self.query.text).key,
            parse_name(self.query.concept).key,
            "".join(self.query.terms),
        }
        named = set[int]()
        if self._by_item and self._near and len(self.query.terms) > 1 and self._relevance.may_be_a_name:
            named = matching_rows(self._library, "contents", f"spellings : ({any_of(keys)})") & self._by_item

        def order(row: int) -> tuple[bool, float, int]:
            limits = sum(row in rows for rows in self._limits.values())
            score = max(scores.get(row, 0), _ALL_WORDS_IN_ITEMS * (row in self._by_item))
            return row in named, score + _TIME_OR_PLACE * limits, row

        return sorted(self._near | self._by_item, key=order, reverse=True)

    def _hit(self, row: int, record: TopKList) -> Hit:
        title = f"{record.title} {record.concept or ''}"
        said = {*terms(title), *other_forms(title, record.language)}
        missing = [word for word in self._relevance.words if said.isdisjoint(word.forms)]
        items = {item.name: terms(item.name) for item in record.items}
        wanted = [word.term for word in missing if not word.is_minor]
        names = [name for name, own in items.items() if wanted and _has_any(own, wanted, self.query.terms)]
        if row in self._by_item:
            return Hit(record, [], names)
        listed = {term for name in names for term in items[name]}
        optional = self.query.generic.union(self.query.stop_words)
        lacks = [word.typed for word in missing if word.term not in listed and word.term not in optional]
        return Hit(record, lacks + [text for text, rows in self._limits.items() if row not in rows], names)


def _quoted(texts: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(f"“{text}”" for text in texts)


def _has_any(name: Sequence[str], wanted: Sequence[str], whole: Sequence[str]) -> bool:
    return not set(name).isdisjoint(wanted) or "".join(whole) in "".join(name)
