"""The library's SQLite file: opening and migrating it, without harming a file that is something else.

The schema is the SQL files of migrations/, run in the order of their names. A file's name starts with its
schema version. Once a version is released its files never change: a change is a file of the next version.
"""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib import resources
from pathlib import Path

from topkcrawler.errors import InputError, TopKError
from topkcrawler.library.storage.timeline import rebuild_all
from topkcrawler.library.storage.upgrade import upgrade_to_3

APPLICATION_ID = int.from_bytes(b"TOPK")
SCHEMA_VERSION = 3
_LOCK_WAIT = 60.0


class LibraryError(TopKError):
    """SQLite could not read or write the library."""


def connect(path: Path, create: bool) -> sqlite3.Connection:
    """A connection in autocommit mode to a library, which is migrated first if it is older."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file for the library, such as {path / 'lists.db'}.")
    if not create and not path.exists():
        raise InputError(
            f"There is no library at {path}. Make one with `topkcrawler load FEED`, or crawl with "
            "-s TOPK_LIBRARY=lists.db; --library names another file."
        )
    with with_clear_errors(path):
        if path.exists():
            _check_without_locking(path)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
        connection = _open(path, "immutable=1" if _is_in_read_only_folder(path) else "mode=rwc")
        try:
            if _version(connection, path) < SCHEMA_VERSION:
                connection = _upgraded(connection, path)
            _enable_wal(connection)
        except BaseException:
            connection.close()
            raise
    return connection


def connect_in_memory(path: Path) -> sqlite3.Connection:
    """A connection to an empty library in memory."""
    connection = sqlite3.connect(":memory:", isolation_level=None)
    _migrate(connection, path)
    return connection


@contextmanager
def with_clear_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into ones that say what to do."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise _not_a_library(path) from error
        advice = {
            sqlite3.SQLITE_BUSY: "Close the program that holds it, and try again.",
            sqlite3.SQLITE_FULL: "Free some disk space, and try again.",
            sqlite3.SQLITE_CORRUPT: "Restore it from a copy, or load the feeds into a new library.",
        }.get(code, "Check the permissions and the free space of the file and its folder.")
        raise LibraryError(f"Cannot use the library {path}: {error}. {advice}") from error


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """Write all or nothing. The lock is taken first: SQLite does not wait to turn a reader into a writer."""
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def _open(path: Path, option: str) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{option}"
    return sqlite3.connect(address, uri=True, timeout=_LOCK_WAIT, isolation_level=None)


def _is_in_read_only_folder(path: Path) -> bool:
    """Whether the file lies where SQLite cannot make the two side files that a reader normally needs."""
    return path.exists() and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()


def _check_without_locking(path: Path) -> None:
    """Look without locks first, since an ordinary connection would checkpoint another program's database."""
    # A file that is being written may look broken this way; the ordinary connection then decides.
    with suppress(sqlite3.DatabaseError), closing(_open(path, "immutable=1")) as connection:
        _version(connection, path)


def _version(connection: sqlite3.Connection, path: Path) -> int:
    """The schema version, or 0 for an empty database. Raises for a foreign file or a newer library."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if (application, version, tables) == (0, 0, 0):
        return 0
    if application != APPLICATION_ID:
        raise _not_a_library(path)
    if version > SCHEMA_VERSION:
        raise InputError(
            f"{path} was written by a newer topkcrawler (schema version {version}; this one reads "
            f"{SCHEMA_VERSION}) and was left as it is. Upgrade topkcrawler to use it."
        )
    return int(version)


def _not_a_library(path: Path) -> InputError:
    return InputError(f"{path} is not a topkcrawler library and was left as it is. Name another file.")


def _upgraded(connection: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    """A library that cannot be written is read through a temporary copy, which is migrated in its place."""
    try:
        _migrate(connection, path)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_READONLY:
            raise
        copy = sqlite3.connect("", isolation_level=None)
        with closing(connection):
            connection.backup(copy)
        _migrate(copy, path)
        copy.execute("PRAGMA query_only = ON")
        return copy
    return connection


def _enable_wal(connection: sqlite3.Connection) -> None:
    """Switch to the write-ahead log, with which readers and a writer do not wait for each other."""
    deadline = time.monotonic() + _LOCK_WAIT
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            code = error.sqlite_errorcode & 0xFF
            if code == sqlite3.SQLITE_READONLY:
                return
            # This pragma fails at once on a lock, where other statements wait.
            if code != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Bring a library to this schema version, in one transaction. An empty database is at version 0."""
    with transaction(connection):
        # Another process may have been quicker.
        if (version := _version(connection, path)) == SCHEMA_VERSION:
            return
        folder = resources.files(__package__) / "migrations"
        for file in sorted(folder.iterdir(), key=lambda file: file.name):
            if file.name.endswith(".sql") and int(file.name.partition("-")[0]) > version:
                for statement in _statements(file.read_text("utf-8")):
                    connection.execute(statement)
        if version < 3:
            upgrade_to_3(connection)
        rebuild_all(connection)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit first, and so leave half a migration behind where it fails."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
