"""The library's schema, which is the SQL files of migrations/ run in the order of their names.

A file's name starts with the schema version that it belongs to, and a version may have a file for each
feature. Once a version is released its files never change: a change is a file of the next version.
"""

import sqlite3
from collections.abc import Iterator
from importlib import resources

from topkcrawler.library.storage.timeline import rebuild_all
from topkcrawler.library.storage.upgrade import upgrade_to_3

APPLICATION_ID = int.from_bytes(b"TOPK")
SCHEMA_VERSION = 3


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """Bring a library from `version` to this one, in the caller's transaction. An empty database is at 0."""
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
