"""Remembers, in the job folder, which lists a job has written to which feed."""

import hashlib
import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path

from itemadapter import ItemAdapter

from topkcrawler.exporters.documents import Document
from topkcrawler.exporters.feed_files import LinesFeed, feed_file
from topkcrawler.exporters.jsonlines import json_text, read_records
from topkcrawler.exporters.record_table import Record
from topkcrawler.items import TopKList

VERSION = 1
_SCHEMA = f"""
BEGIN;
-- `feed` is the name as the user gave it, which may stand for several files. `size` is how far the file's
-- lines are known to `written`, and null once the file is closed.
CREATE TABLE files (path BLOB PRIMARY KEY, feed BLOB NOT NULL, document TEXT, size INTEGER);
CREATE TABLE written (list BLOB, feed BLOB, PRIMARY KEY (list, feed)) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
COMMIT;
"""


def list_key(record: TopKList | Record) -> bytes:
    """What makes two records the same list: the id and the names. Any other item stands for itself.

    Job folders hold these keys, so they must never change.
    """
    identity: object
    try:
        fields = ItemAdapter(record)
        identity = [fields["id"], [ItemAdapter(item)["name"] for item in fields["items"]]]
    except (KeyError, TypeError):
        identity = record
    return hashlib.sha256(json_text(identity)).digest()[:16]


def prepare_database(db: sqlite3.Connection, version: int, schema: str) -> None:
    """Give a new file of a job its schema. Raises sqlite3.Error for one of a later version."""
    stored = db.execute("PRAGMA user_version").fetchone()[0]
    if stored > version:
        raise sqlite3.NotSupportedError("the job is from a later release of topkcrawler")
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
    if not stored:
        db.executescript(schema)


def _stored(name: str | Path) -> bytes:
    return str(name).encode(errors="surrogateescape")


class Ledger:
    """A list is written to its feed before it is recorded here. `catch_up` closes that gap after a kill."""

    def __init__(self, folder: Path, feeds: Collection[str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._feeds = {_stored(feed) for feed in feeds}
        self._db = sqlite3.connect(folder / "feeds.sqlite")
        prepare_database(self._db, VERSION, _SCHEMA)

    def catch_up(self) -> Iterator[LinesFeed]:
        """Note the last lists of each file that was never closed, and yield the file."""
        unclosed = self._db.execute("SELECT path, feed, document, size FROM files WHERE size IS NOT NULL")
        for path, feed, document, size in unclosed.fetchall():
            file = feed_file(
                Path(path.decode(errors="surrogateescape")), document and Document.loads(document)
            )
            if file.lines.path.exists():
                with self._db:
                    keys = ((list_key(record), feed) for record in read_records(file.lines.path, size))
                    self._db.executemany("INSERT OR IGNORE INTO written VALUES (?, ?)", keys)
            yield file

    def knows(self, file: LinesFeed) -> bool:
        return bool(self._db.execute("SELECT 1 FROM files WHERE path = ?", [_stored(file.path)]).fetchone())

    def holds(self, key: bytes, feed: str) -> bool:
        """Whether the list is in this feed, or in one that an earlier run of the job wrote instead."""
        holders = self._db.execute("SELECT feed FROM written WHERE list = ?", [key])
        return any(holder == _stored(feed) or holder not in self._feeds for (holder,) in holders)

    def note_open(self, file: LinesFeed, feed: str, size: int) -> None:
        document = file.document and file.document.dumps()
        # Unlike the other rows, this one cannot be reconstructed after a power cut.
        self._db.execute("PRAGMA synchronous = FULL")
        with self._db:
            row = [_stored(file.path), _stored(feed), document, size]
            self._db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", row)
        self._db.execute("PRAGMA synchronous = NORMAL")

    def note_list(self, file: LinesFeed, feed: str, key: bytes, size: int) -> None:
        with self._db:
            self._db.execute("INSERT OR IGNORE INTO written VALUES (?, ?)", [key, _stored(feed)])
            self._db.execute("UPDATE files SET size = ? WHERE path = ?", [size, _stored(file.path)])

    def note_closed(self, file: LinesFeed) -> None:
        with self._db:
            self._db.execute("UPDATE files SET size = NULL WHERE path = ?", [_stored(file.path)])

    def close(self) -> None:
        self._db.close()
