"""What the search tables hold about the newest version of a list."""

import re
import sqlite3

from topkcrawler.items import TopKList
from topkcrawler.library.spellings import spelling
from topkcrawler.library.terms import terms

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def index_list(connection: sqlite3.Connection, row: int, version: int, record: TopKList) -> None:
    connection.execute(
        "UPDATE lists SET version = ?, site = ?, concept = ?, k = ?, period_start = ?, period_end = ? "
        "WHERE list = ?",
        (version, record.site, record.concept, record.k, *_period(record), row),
    )
    concept, title = terms(record.concept), terms(record.title)
    place = terms(record.where.text) if record.where else []
    if record.where and record.where.country:
        place.append(country_term(record.where.country))
    connection.execute(
        "INSERT OR REPLACE INTO titles (rowid, concept, title, place) VALUES (?, ?, ?, ?)",
        (row, " ".join(concept), " ".join(title + terms(record.criterion)), " ".join(place)),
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


def _period(record: TopKList) -> tuple[str | None, str | None]:
    if record.when:
        return record.when.start, record.when.end
    years = _YEAR.findall(record.title)
    return (f"{min(years)}-01-01", f"{max(years)}-12-31") if years else (None, None)
