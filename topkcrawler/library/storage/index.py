"""What the search tables hold about the newest version of a list.

They hold what names/ makes of the text. A change to that needs a new schema version, which rebuilds them.
"""

import hashlib
import sqlite3
from itertools import accumulate

from topkcrawler.items import TopKList
from topkcrawler.knowledge.wordlists import languages
from topkcrawler.library.names.item_links import Link, link_of
from topkcrawler.library.names.list_concepts import concept_of
from topkcrawler.library.names.spellings import ParsedName, parse_item_name
from topkcrawler.library.names.terms import language_of, other_forms, terms
from topkcrawler.library.records import from_json
from topkcrawler.library.storage.title_dates import period_of_list, year_terms
from topkcrawler.page.metadata.language import detect_language

SOFTWARE_TERM = "#software"
"""Marks a list of software, tools, apps or platforms. No word gives a term that starts with #."""
_LONGEST_BRAND = 3
"""In words."""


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
    connection.execute(
        "INSERT OR REPLACE INTO contents (rowid, words, spellings) VALUES (?, ?, ?)",
        (row, *_contents(record)),
    )


def index_former_version(connection: sqlite3.Connection, version: int) -> None:
    """Let a list be found by the names that it had in this version."""
    run = connection.execute
    if not run("SELECT 1 FROM former_contents WHERE rowid = ?", (version,)).fetchone():
        [(text,)] = run("SELECT record FROM versions WHERE version = ?", (version,))
        values = (version, *_contents(from_json(text)))
        run("INSERT INTO former_contents (rowid, words, spellings) VALUES (?, ?, ?)", values)


def _contents(record: TopKList) -> tuple[str, str]:
    names = terms("\n".join(item.name for item in record.items))
    keys = [key for item in record.items for key in name_keys(parse_item_name(item))]
    keys += [link_term(link) for item in record.items if (link := link_of(item, record))]
    words = [*terms(record.concept), *terms(record.title), *names, *terms(record.site)]
    return " ".join(words), " ".join(keys)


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


def name_keys(name: ParsedName) -> set[str]:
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
