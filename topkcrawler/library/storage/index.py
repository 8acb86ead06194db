"""What the search tables hold about the newest version of a list.

They hold what names/ makes of the text. A change to that needs a new schema version, which rebuilds them.
"""

import hashlib
import sqlite3
from itertools import accumulate

from topkcrawler.items import TopKList
from topkcrawler.knowledge.wordlists import languages
from topkcrawler.library.names.concepts import concept_of
from topkcrawler.library.names.links import Link, link_of
from topkcrawler.library.names.spellings import Spelling, spelling
from topkcrawler.library.names.terms import other_forms, terms
from topkcrawler.library.names.vocabulary import language_of
from topkcrawler.library.records import from_json
from topkcrawler.library.storage.periods import period_of_list, year_terms
from topkcrawler.page.metadata.language import detect_language

SOFTWARE_TERM = "#software"
"""Marks a list of software, tools, apps or platforms. No word gives a term that starts with #."""
_LONGEST_BRAND = 3
"""In words."""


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
    period = period_of_list(record)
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
        "INSERT OR REPLACE INTO titles (rowid, concept, title, place, years, forms) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (
            row,
            " ".join(concept),
            " ".join(title + terms(record.criterion)),
            " ".join(place),
            " ".join(year_terms(*period)),
            " ".join(sorted(_forms(record))),
        ),
    )
    names = terms("\n".join(item.name for item in record.items))
    keys = [key for item in record.items for key in name_keys(spelling(item.name))]
    keys += [link_term(link) for item in record.items if (link := link_of(item, record))]
    connection.execute(
        "INSERT OR REPLACE INTO contents (rowid, words, spellings) VALUES (?, ?, ?)",
        (row, " ".join([*concept, *title, *names, *terms(record.site)]), " ".join(keys)),
    )


def _forms(record: TopKList) -> set[str]:
    """What finds a title besides its own terms: their other forms, its concept's head and its language."""
    concept = concept_of(record)
    heads = concept.heads if concept.terms else frozenset(terms(record.title))
    heads |= other_forms(" ".join(heads), record.language)
    is_known = record.language or detect_language(record.title)
    return {
        *other_forms(f"{record.title} {record.concept or ''}", record.language),
        *map(head_term, heads),
        *([SOFTWARE_TERM] if concept.is_software else []),
        *map(language_term, [language_of(record)] if is_known else languages()),
    }


def name_keys(name: Spelling) -> set[str]:
    """The keys by which a name is found: its own, those that it states, and those of its first words."""
    stated = (name.key, name.plain, name.former, name.later, "".join(name.aside))
    return {*filter(None, stated), *accumulate(name.words[:_LONGEST_BRAND])}


def link_term(link: Link) -> str:
    return "#" + hashlib.blake2b(link.page.encode("utf-8", "replace"), digest_size=6).hexdigest()


def head_term(head: str) -> str:
    return f"##{head}"


def language_term(code: str) -> str:
    return "#+" + "".join(filter(str.isalnum, code.lower()))


def country_term(code: str) -> str:
    return "#" + "".join(filter(str.isalnum, code.lower()))
