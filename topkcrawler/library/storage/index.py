"""What the search tables hold about the newest version of a list.

They hold what names/ makes of the text. A change to that needs a new schema version, which rebuilds them.
"""

import re
import sqlite3
from datetime import date, timedelta

from topkcrawler.items import TopKList, When
from topkcrawler.library.names.spellings import spelling
from topkcrawler.library.names.terms import terms
from topkcrawler.library.records import from_json

LONG_PERIOD = "#long"
_MOST_YEARS = 10
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def rebuild_index(connection: sqlite3.Connection) -> None:
    for (row,) in connection.execute("SELECT list FROM lists").fetchall():
        reindex_list(connection, row)


def reindex_list(connection: sqlite3.Connection, row: int) -> None:
    """Derive all anew from a list's sightings and absences. A list without a sighting is deleted."""
    newest = connection.execute(
        "SELECT version, record FROM sightings JOIN versions USING (version) WHERE sightings.list = ? "
        "ORDER BY seen_at DESC, sighting DESC LIMIT 1",
        (row,),
    ).fetchone()
    if newest:
        index_list(connection, row, newest[0], from_json(newest[1]))
        index_presence(connection, row)
        return
    for table in ("absences", "versions", "lists"):
        connection.execute(f"DELETE FROM {table} WHERE list = ?", (row,))
    for table in ("titles", "contents"):
        connection.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))


def index_presence(connection: sqlite3.Connection, row: int) -> None:
    connection.execute(
        "UPDATE lists SET gone_at = (SELECT min(seen_at) FROM absences WHERE list = :row "
        "AND seen_at >= (SELECT max(seen_at) FROM sightings WHERE list = :row)) WHERE list = :row",
        {"row": row},
    )


def index_list(connection: sqlite3.Connection, row: int, version: int, record: TopKList) -> None:
    period = _period(record)
    connection.execute(
        "UPDATE lists SET version = ?, site = ?, concept = ?, k = ?, period_start = ?, period_end = ? "
        "WHERE list = ?",
        (version, record.site, record.concept, record.k, *period, row),
    )
    concept, title = terms(record.concept), terms(record.title)
    place = terms(record.where.text) if record.where else []
    if record.where and record.where.country:
        place.append(country_term(record.where.country))
    connection.execute(
        "INSERT OR REPLACE INTO titles (rowid, concept, title, place, years) VALUES (?, ?, ?, ?, ?)",
        (
            row,
            " ".join(concept),
            " ".join(title + terms(record.criterion)),
            " ".join(place),
            " ".join(year_terms(*period)),
        ),
    )
    names = terms("\n".join(item.name for item in record.items))
    keys = [key for item in record.items for key in spelling(item.name, record.concept).keys]
    connection.execute(
        "INSERT OR REPLACE INTO contents (rowid, words, spellings) VALUES (?, ?, ?)",
        (row, " ".join([*concept, *title, *names, *terms(record.site)]), " ".join(keys)),
    )


def country_term(code: str) -> str:
    """A term that no word gives."""
    return "#" + "".join(filter(str.isalnum, code.lower()))


def year_terms(start: str | None, end: str | None) -> list[str]:
    """A term for each year of a period, so that the index can sift lists before their dates are compared."""
    if not (start and end):
        return [LONG_PERIOD] if start or end else []
    years = range(int(start[:4]), int(end[:4]) + 1)
    return [f"#{year}" for year in years] if 0 < len(years) <= _MOST_YEARS else [LONG_PERIOD]


def period_of(when: When, title: str) -> tuple[str | None, str | None]:
    """The first and last day that a title's time covers. "Since 2020" covers 2020; "after 2020" does not."""
    inclusive = not {"since", "until"}.isdisjoint(terms(title))
    if when.relation == "before":
        return None, when.end if inclusive else _moved(when.start, -1) or when.end
    if when.relation == "after":
        return when.start if inclusive else _moved(when.end, 1) or when.start, None
    return when.start, when.end


def _moved(day: str | None, days: int) -> str | None:
    try:
        return (date.fromisoformat(day or "") + timedelta(days)).isoformat()
    except (ValueError, OverflowError):
        return None


def _period(record: TopKList) -> tuple[str | None, str | None]:
    if record.when:
        return period_of(record.when, record.title)
    years = _YEAR.findall(record.title)
    return (f"{min(years)}-01-01", f"{max(years)}-12-31") if years else (None, None)
