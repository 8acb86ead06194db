"""Which list a page belongs to.

A record's id is a hash of its canonical address. But sites give several articles one canonical address, and
they move articles. So a page belongs to the list that was read at its address before, and otherwise to the
list with its id, unless that is another article.
"""

import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from topkcrawler.items import TopKList
from topkcrawler.library.records import from_json
from topkcrawler.library.storage.timeline import rebuild, relabel_versions
from topkcrawler.page.addresses import is_web_url, record_id, without_credentials, without_tracking
from topkcrawler.page.text import words

_SESSION_ID = re.compile(r"[;&?](?:sid|\w*sess(?:ion)?(?:_?id)?)=[^&;?]*", re.IGNORECASE)
_TABLES_WITH_IDS = ("lists", "addresses", "moves", "decisions", "corrections", "unconfirmed_absences")


@dataclass(frozen=True, slots=True)
class Article:
    """What tells one page from another. `names` are its items' names or lines, as far as they are known."""

    id: str
    url: str | None
    title: str
    names: Sequence[str] = ()

    @classmethod
    def of(cls, record: TopKList) -> Self:
        return cls(record.id, record.url, record.title, [item.name for item in record.items])


def address_key(url: str | None) -> str | None:
    """Equal for the spellings of one web address. Libraries store these keys, so they must never change."""
    if url is None or not is_web_url(url):
        return None
    parts = urlsplit(without_credentials(without_tracking(url)))
    path, query = _SESSION_ID.sub("", parts.path), _SESSION_ID.sub("", f"&{parts.query}").strip("&")
    key = f"{parts.netloc.lower().removeprefix('www.')}{path.rstrip('/')}?{query}".removesuffix("?")
    return key.encode(errors="backslashreplace").decode()


def list_id_at(connection: sqlite3.Connection, url: str | None, preferred: str = "") -> str | None:
    """The id of the list that was read at this address."""
    statement = "SELECT id FROM addresses WHERE address = ? ORDER BY id != ? LIMIT 1"
    row = connection.execute(statement, (address_key(url), preferred)).fetchone()
    return row[0] if row else None


def after_moves(connection: sqlite3.Connection, record_id: str) -> str:
    row = connection.execute("SELECT id FROM moves WHERE record_id = ?", (record_id,)).fetchone()
    return row[0] if row else record_id


def find_list_id(connection: sqlite3.Connection, article: Article) -> str | None:
    """The id of the article's list, or None where another article has that id."""
    if known := list_id_at(connection, article.url, article.id):
        return known
    list_id = after_moves(connection, article.id)
    holder = _article(connection, list_id) if article.url else None
    if not (holder and holder.url) or holder.url == article.url:
        return list_id
    # A saved page has no address of its own, so a later copy of an article may lie in any file.
    are_online = is_web_url(holder.url) and is_web_url(article.url)
    if (_is_same if are_online else _is_successor)(holder, article):
        return list_id
    own = _own_id(article)
    return own if own != list_id and _article(connection, own) else None


def claim_list_id(connection: sqlite3.Connection, article: Article) -> str:
    """The id of the article's list from now on. Of two with one canonical address, one gets its own."""
    if (list_id := find_list_id(connection, article)) is None:
        list_id = _own_id(article)
        if holder := _article(connection, list_id):
            _release_id(connection, holder)
        connection.execute("DELETE FROM moves WHERE record_id = ?", (list_id,))
    note_address(connection, article.url, list_id)
    return list_id


def note_address(connection: sqlite3.Connection, url: str | None, list_id: str) -> None:
    if key := address_key(url):
        connection.execute("INSERT OR IGNORE INTO addresses VALUES (?, ?)", (key, list_id))


def follow_move(connection: sqlite3.Connection, old_url: str, new_url: str, is_permanent: bool) -> None:
    """Join the histories of two addresses, if the redirect between them leads to the same article."""
    run = connection.execute
    old_id, new_id = (list_id_at(connection, url) for url in (old_url, new_url))
    if old_id == new_id:
        # A library of an earlier release may hold two lists for the spellings of one address.
        twins = run("SELECT id FROM addresses WHERE address = ?", (address_key(new_url),)).fetchall()
        old_id, *others = sorted((id for (id,) in twins), key=lambda id: _seen(connection, id)) or [None]
        new_id = others[-1] if others else None
    if not (old_id and new_id):
        return
    old, new = _article(connection, old_id), _article(connection, new_id)
    if not (old and new and (_is_successor(old, new) if is_permanent else _is_same(old, new))):
        return
    # Two articles that were online side by side are two lists, even if one now leads to the other.
    (_, old_last), (new_first, _) = _seen(connection, old_id), _seen(connection, new_id)
    if not new_first or old_last <= new_first:
        _join(connection, old_id, new_id)


def _own_id(article: Article) -> str:
    return record_id(without_credentials(without_tracking(article.url or "")))


def _article(connection: sqlite3.Connection, list_id: str) -> Article | None:
    run = connection.execute
    if row := run(
        "SELECT record FROM lists JOIN versions USING (version) WHERE id = ?", (list_id,)
    ).fetchone():
        record = from_json(row[0])
        return Article(list_id, record.url, record.title, [item.name for item in record.items])
    row = run("SELECT id, url, title FROM kept_pages WHERE id = ?", (list_id,)).fetchone()
    return Article(*row) if row else None


def _seen(connection: sqlite3.Connection, list_id: str) -> tuple[str, str]:
    """When the list was first and last seen. Both are empty for a page that gave none."""
    first, last = connection.execute(
        "SELECT min(since), max(last_seen) FROM lists JOIN spans USING (list) "
        "WHERE id = ? AND reason IS NULL",
        (list_id,),
    ).fetchone()
    return first or "", last or ""


def _shared_names(known: Article, other: Article) -> float | None:
    """The share of the known article's names that the other has too, or None if either has none."""
    if not (known.names and other.names):
        return None
    text = f" {' | '.join(' '.join(words(name)) for name in other.names)} "
    shared = sum(f" {' '.join(words(name))} " in text for name in known.names)
    return shared / min(len(known.names), len(other.names))


def _is_same(known: Article, other: Article) -> bool:
    """Whether two pages at different addresses are one article, such as its plain and its AMP form."""
    shared = _shared_names(known, other)
    if words(known.title) == words(other.title):
        return shared != 0
    one, two = (set(urlsplit(article.url or "").path.split("/")) - {""} for article in (known, other))
    return (one <= two or two <= one) and _subject(known) == _subject(other) and (shared or 0) >= 0.5


def _is_successor(old: Article, new: Article) -> bool:
    """Whether a page is a later edition of an article. Sites also redirect removed articles to others."""
    one, two = _subject(old), _subject(new)
    shared = _shared_names(old, new)
    return (
        one == two
        or (shared is not None and shared >= 0.5)
        or (bool(shared) and len(one ^ two) <= len(one & two))
    )


def _subject(article: Article) -> set[str]:
    """The title's words, without its k and its year."""
    return {word for word in words(article.title) if not word.isdecimal()}


def _release_id(connection: sqlite3.Connection, holder: Article) -> None:
    """Free an id for the article at its address. The article that had taken it gets that of its own."""
    own = _own_id(holder)
    if own != holder.id and _article(connection, own) is None:
        for table in (*_TABLES_WITH_IDS, "kept_pages"):
            connection.execute(f"UPDATE {table} SET id = ? WHERE id = ?", (own, holder.id))
        relabel_versions(connection, own)


def _join(connection: sqlite3.Connection, old_id: str, new_id: str) -> None:
    """The old list takes over all that is known of the new one, and keeps its id."""
    run, ids = connection.execute, {"old": old_id, "new": new_id}
    run("INSERT OR IGNORE INTO lists (id) VALUES (:old)", ids)
    old, new = (f"(SELECT list FROM lists WHERE id = :{which})" for which in ids)
    # While the article was at its new address, it was not gone.
    run(
        f"DELETE FROM absences WHERE list = {old} "
        f"AND seen_at >= (SELECT min(since) FROM spans WHERE list = {new})",
        ids,
    )
    for table in ("versions", "sightings", "absences"):
        run(f"UPDATE OR IGNORE {table} SET list = {old} WHERE list = {new}", ids)
    run("DELETE FROM kept_pages WHERE id = :old AND EXISTS (SELECT 1 FROM kept_pages WHERE id = :new)", ids)
    for table in (*_TABLES_WITH_IDS[1:], "kept_pages"):
        run(f"UPDATE OR REPLACE {table} SET id = :old WHERE id = :new", ids)
    run("INSERT OR REPLACE INTO moves VALUES (:new, :old)", ids)
    relabel_versions(connection, old_id)
    rebuild(connection, new_id)
    rebuild(connection, old_id)
