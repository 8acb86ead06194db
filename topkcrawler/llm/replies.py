"""Keeps the model's replies, so that an unchanged page is not asked about twice."""

import logging
import sqlite3
from pathlib import Path
from typing import Protocol

from topkcrawler.library.store import Library

logger = logging.getLogger(__name__)

VERSION = 1


class ReplyStore(Protocol):
    """Replies by the hash of their question. The library has one, and so has a job folder."""

    def get(self, question: bytes) -> str | None: ...

    def put(self, question: bytes, reply: str) -> None: ...

    def close(self) -> None: ...


class JobReplies:
    """The replies in a job folder. They are only a cache, so an unusable file is ignored."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "replies.sqlite"
        self._connection: sqlite3.Connection | None = None
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._path, isolation_level=None)
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)
        if self._run("PRAGMA user_version") not in ([(0,)], [(VERSION,)], []):
            self._give_up("it is from a later release")
        self._run("CREATE TABLE IF NOT EXISTS replies (question BLOB PRIMARY KEY, reply TEXT NOT NULL)")
        self._run(f"PRAGMA user_version = {VERSION}")

    def get(self, question: bytes) -> str | None:
        rows = self._run("SELECT reply FROM replies WHERE question = ?", question)
        return str(rows[0][0]) if rows else None

    def put(self, question: bytes, reply: str) -> None:
        self._run("INSERT OR REPLACE INTO replies VALUES (?, ?)", question, reply)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _run(self, statement: str, *parameters: object) -> list[tuple[object]]:
        try:
            return self._connection.execute(statement, parameters).fetchall() if self._connection else []
        except sqlite3.Error as error:
            self._give_up(error)
            return []

    def _give_up(self, why: object) -> None:
        logger.warning("Cannot keep the language model's replies in %s: %s.", self._path, why)
        self.close()


class LibraryReplies:
    def __init__(self, library: Library) -> None:
        self._library = library

    def get(self, question: bytes) -> str | None:
        reply: str | None = self._library.value("SELECT reply FROM replies WHERE question = ?", question)
        return reply

    def put(self, question: bytes, reply: str) -> None:
        with self._library.writing() as connection:
            connection.execute("INSERT OR REPLACE INTO replies VALUES (?, ?)", (question, reply))

    def close(self) -> None:
        self._library.close()
