"""Finds lists in the library."""

from collections.abc import Iterable

from topkcrawler.items import TopKList, Where
from topkcrawler.library.names.terms import terms
from topkcrawler.library.query import Query
from topkcrawler.library.storage.index import LONG_PERIOD, country_term, period_of, year_terms
from topkcrawler.library.store import Library

_TITLE_RELEVANCE = "bm25(titles, 3.0, 1.0, 0.0, 0.0)"
_SAME_LENGTH_BONUS = 0.1
_GONE = "SELECT list FROM lists WHERE gone_at IS NOT NULL"


def search(library: Library, query: Query, limit: int | None = None, skip: int = 0) -> list[TopKList]:
    """Lists whose titles match, the most relevant first; then those that match with their items' names."""
    limit = limit and limit + skip
    rows = titled(library, query, limit)
    if query.terms and (limit is None or len(rows) < limit):
        rows = list(dict.fromkeys([*rows, *_containing(library, query, limit)]))[:limit]
    return list(library.records(rows[skip:]))


def titled(library: Library, query: Query, limit: int | None = None) -> list[int]:
    """The rows of the lists whose titles match, the most relevant first."""
    if query.is_empty:
        return []
    wanted = [f"{{concept title}} : ({_all(query.terms)})"] if query.terms else []
    wanted += [_place(query.where)] if query.where else []
    period, dates = _period(query)
    if not wanted:
        return _rows(
            library,
            f"SELECT list FROM lists WHERE {period} AND gone_at IS NULL ORDER BY list DESC",
            dates,
            limit,
        )
    if query.when and LONG_PERIOD not in (years := year_terms(*period_of(query.when, query.text))):
        wanted.append(f"years : ({_any([*years, LONG_PERIOD])})")
    # Looking each match up in `lists` costs as much as the search itself, so it is done only at need.
    join = "CROSS JOIN lists ON list = titles.rowid" if query.when or query.k else ""
    bonus = f"* (1 + {_SAME_LENGTH_BONUS} * (k IS ?))" if query.k else ""
    return _rows(
        library,
        f"SELECT titles.rowid FROM titles {join} WHERE titles MATCH ? AND {period} "
        f"AND titles.rowid NOT IN ({_GONE}) "
        f"ORDER BY {_TITLE_RELEVANCE} {bonus}, titles.rowid DESC",
        [" AND ".join(wanted), *dates, *([float(query.k)] if query.k else [])],
        limit,
    )


def naming(library: Library, keys: Iterable[str]) -> list[int]:
    """The rows of the lists in which a name has one of these keys, or stands for one."""
    return _rows(
        library,
        f"SELECT rowid FROM contents WHERE spellings MATCH ? AND rowid NOT IN ({_GONE})",
        [_any(keys)],
        None,
    )


def _containing(library: Library, query: Query, limit: int | None) -> list[int]:
    period, dates = _period(query)
    place = "AND list IN (SELECT rowid FROM titles WHERE titles MATCH ?)" if query.where else ""
    # "turbo tax" finds TurboTax by its key.
    wanted = f"words : ({_all(query.terms)}) OR spellings : {_all([''.join(query.terms)])}"
    return _rows(
        library,
        f"SELECT list FROM contents CROSS JOIN lists ON list = contents.rowid "
        f"WHERE contents MATCH ? AND {period} {place} AND gone_at IS NULL ORDER BY rank, list DESC",
        [wanted, *dates, *([_place(query.where)] if query.where else [])],
        limit,
    )


def _rows(library: Library, statement: str, parameters: list[object], limit: int | None) -> list[int]:
    most = -1 if limit is None else min(limit, 2**62)
    return [row for (row,) in library.select(f"{statement} LIMIT ?", [*parameters, most])]


def _all(wanted: Iterable[str]) -> str:
    return " AND ".join(f'"{term}"' for term in wanted) or '""'


def _any(wanted: Iterable[str]) -> str:
    return " OR ".join(f'"{term}"' for term in wanted)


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
