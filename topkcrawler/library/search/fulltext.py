"""Finds the lists that have all of a query's words. The ranked search builds on it."""

import json
from collections.abc import Iterable
from dataclasses import replace

from topkcrawler.items import TopKList, Where
from topkcrawler.knowledge.wordlists import languages
from topkcrawler.library.names.terms import listed_terms, stop_terms, terms
from topkcrawler.library.search.query_reader import Query
from topkcrawler.library.storage.index import SOFTWARE_TERM, country_term, head_term, language_term
from topkcrawler.library.storage.title_dates import LONG_PERIOD, period_of, year_terms
from topkcrawler.library.store import Library

_TITLE_RELEVANCE = "bm25(titles, 3.0, 1.0, 0.0, 0.0, 0.5)"
_SAME_LENGTH_BONUS = 0.1
_TITLED = "SELECT rowid FROM titles WHERE titles MATCH ?"
_GONE = "SELECT list FROM lists WHERE gone_at IS NOT NULL"


def search(library: Library, query: Query, limit: int | None = None) -> list[TopKList]:
    """Lists whose titles match, the most relevant first; then those that match with their items' names."""
    rows = match_titles(library, query, limit)
    if limit is None or len(rows) < limit:
        rows = [*rows, *match_items(library, query, limit)][:limit]
    return list(library.records(rows))


def match_titles(library: Library, query: Query, limit: int | None = None, gone: bool = False) -> list[int]:
    """The rows of the lists whose titles match, the most relevant first. `gone` takes in the gone ones."""
    if query.is_empty:
        return []
    wanted = [_words(query)] if query.terms else []
    period, dates = _period(query)
    hidden = "" if gone else _GONE
    if not (wanted or query.where):
        return _rows(
            library,
            f"SELECT list FROM lists WHERE {period} AND list NOT IN ({hidden}) ORDER BY list DESC",
            dates,
            limit,
        )
    wanted += _limits(query)
    # Looking each match up in `lists` costs as much as the search itself, so it is done only if needed.
    join = "CROSS JOIN lists ON list = titles.rowid" if query.when or query.k else ""
    bonus = f"* (1 + {_SAME_LENGTH_BONUS} * (k IS ?))" if query.k else ""
    return _rows(
        library,
        f"SELECT titles.rowid FROM titles {join} WHERE titles MATCH ? AND {period} "
        f"AND titles.rowid NOT IN ({hidden}) "
        f"ORDER BY {_TITLE_RELEVANCE} {bonus}, titles.rowid DESC",
        [" AND ".join(wanted), *dates, *([float(query.k)] if query.k else [])],
        limit,
    )


def on_topic(library: Library, query: Query) -> list[int]:
    """As `titled`, but with the gone lists, and with those that lack only the query's generic words."""
    return match_titles(library, replace(query, terms=query.subject), gone=True)


def match_names(
    library: Library, keys: Iterable[str], phrases: Iterable[str] = (), limit: int | None = None
) -> list[int]:
    """The rows of the lists in which a name has one of these keys or phrases, those with the most first."""
    wanted = [f'spellings : "{key}"' for key in keys]
    wanted += [f'words : "{" ".join(terms(phrase))}"' for phrase in phrases]
    statement = f"SELECT rowid FROM contents WHERE contents MATCH ? AND rowid NOT IN ({_GONE}) ORDER BY rank"
    if library.reads_the_past:
        statement = (
            "SELECT list FROM lists WHERE gone_at IS NULL AND list IN ("
            "SELECT rowid FROM contents WHERE contents MATCH ?1 UNION SELECT list FROM versions "
            "WHERE version IN (SELECT rowid FROM former_contents WHERE former_contents MATCH ?1))"
        )
    return _rows(library, statement, [" OR ".join(wanted)], limit) if wanted else []


def match_items(library: Library, query: Query, limit: int | None = None) -> list[int]:
    """The rows of the lists that have the query's words only with their items or site, the latest first."""
    if not query.terms:
        return []
    period, dates = _period(query)
    join = "CROSS JOIN lists ON list = contents.rowid" if query.when else ""
    # The plus keeps SQLite from running the search once for each list of the place.
    place = f"AND +contents.rowid IN ({_TITLED})" if query.where else ""
    # "turbo tax" finds TurboTax by its key.
    wanted = (
        f"words : ({_all([*query.terms, *query.stop_words])}) OR spellings : {_all([''.join(query.terms)])}"
    )
    return _rows(
        library,
        f"SELECT contents.rowid FROM contents {join} WHERE contents MATCH ? "
        f"AND contents.rowid NOT IN ({_TITLED}) AND contents.rowid NOT IN ({_GONE}) AND {period} {place} "
        "ORDER BY contents.rowid DESC",
        [wanted, _words(query), *dates, *([_place(query.where)] if query.where else [])],
        limit,
    )


def matching_rows(library: Library, table: str, condition: str, limits: Query | None = None) -> set[int]:
    """The present lists that meet a condition on `titles` or `contents`, and a query's time and place."""
    period, dates = _period(limits) if limits else ("1", [])
    join = f"CROSS JOIN lists ON list = {table}.rowid" if dates else ""
    # One JSON array is read far faster than a row for each list.
    [(found,)] = library.select(
        f"SELECT json_group_array({table}.rowid) FROM {table} {join} WHERE {table} MATCH ? AND {period} "
        f"AND {table}.rowid NOT IN ({_GONE})",
        [" AND ".join([f"({condition})", *(_limits(limits) if limits else ())]), *dates],
    )
    return set(json.loads(found))


def _limits(query: Query) -> list[str]:
    """The conditions on `titles` that sift lists by place and by year."""
    wanted = [_place(query.where)] if query.where else []
    if query.when and LONG_PERIOD not in (years := year_terms(*period_of(query.when, query.text))):
        wanted.append(f"years : ({any_of([*years, LONG_PERIOD])})")
    return wanted


def _rows(library: Library, statement: str, parameters: list[object], limit: int | None) -> list[int]:
    most = -1 if limit is None else min(limit, 2**62)
    return [row for (row,) in library.select(f"{statement} LIMIT ?", [*parameters, most])]


def _words(query: Query) -> str:
    """The condition that a title has each word of the query, or what stands for it."""
    heads = [] if query.subject == query.terms else [*map(head_term, query.subject)]
    conditions = []
    for term in query.terms:
        software = [SOFTWARE_TERM] if term in listed_terms("library.software_words") else []
        conditions.append([term, *software, *(heads if term in query.generic else [])])
    for term in query.stop_words:
        conditions.append([term, *(language_term(code) for code in languages() if term in stop_terms(code))])
    return "{concept title forms} : (" + " AND ".join(f"({any_of(ways)})" for ways in conditions) + ")"


def _all(wanted: Iterable[str]) -> str:
    return " AND ".join(f'"{term}"' for term in wanted) or '""'


def any_of(wanted: Iterable[str]) -> str:
    return " OR ".join(f'"{term}"' for term in wanted) or '""'


def in_title(wanted: Iterable[str]) -> str:
    """The condition that a title has one of the terms."""
    return f"{{concept title forms}} : ({any_of(wanted)})"


def _place(where: Where) -> str:
    """A place matches by its name. A country also matches its other names, and the places in it."""
    named = f"{{title place}} : ({_all(term for term in terms(where.text) if term != 'the')})"
    return f'({named} OR place : "{country_term(where.country)}")' if where.country else f"({named})"


def _period(query: Query) -> tuple[str, list[object]]:
    """The condition that a list names a time, and that it overlaps the query's."""
    if query.when is None:
        return "1", []
    start, end = period_of(query.when, query.text)
    return (
        "coalesce(period_start, period_end) IS NOT NULL "
        "AND coalesce(period_end, '9') >= ? AND coalesce(period_start, '0') <= ?",
        [start or "0", end or "9"],
    )
