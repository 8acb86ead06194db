"""A user's is-a file in Probase's form (concept, instance, count), searched through an SQLite index."""

import hashlib
import logging
import os
import re
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from topkcrawler.errors import InputError
from topkcrawler.knowledge.lexicon import singular
from topkcrawler.knowledge.tables import name_key
from topkcrawler.textfiles import read_lines

logger = logging.getLogger(__name__)

_INDEX_VERSION = 1
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,.\s]\d{3})+")
_LARGEST_COUNT = 10**12
_NAMES_A_QUERY = 500
_LIKELIEST_CONCEPTS = 200

# Sorting once, after loading, is many times faster than keeping a tree in order through millions of inserts.
_BUILD = """
CREATE TABLE pairs (instance TEXT, concept TEXT, count REAL, PRIMARY KEY (instance, concept)) WITHOUT ROWID;
INSERT INTO pairs SELECT instance, concept, total(count) FROM temp.lines GROUP BY instance, concept;
CREATE TABLE concepts (concept TEXT PRIMARY KEY, count REAL) WITHOUT ROWID;
INSERT INTO concepts SELECT concept, total(count) FROM pairs GROUP BY concept;
CREATE TABLE source (stamp TEXT);
"""


@lru_cache(maxsize=50_000)
def concept_key(concept: str) -> str:
    """What a concept is looked up by: "Gaming Laptops" is "gaming laptop"."""
    *modifiers, head = name_key(concept).split(" ")
    return " ".join([*modifiers, singular(head)])


class Probase:
    """Opening a file indexes it, unless the cache folder has an index of it as it now is."""

    def __init__(self, path: Path) -> None:
        index = _index_of(path)
        self._database = sqlite3.connect(f"{index.as_uri()}?immutable=1", uri=True, check_same_thread=False)
        self._lock = threading.Lock()

    def __del__(self) -> None:
        with suppress(AttributeError):
            self._database.close()

    def has_instances(self, concept: str) -> bool:
        return bool(self._rows("SELECT 1 FROM concepts WHERE concept = ?", concept))

    def instances_among(self, concept: str, names: list[str]) -> set[str]:
        found: set[str] = set()
        for start in range(0, len(names), _NAMES_A_QUERY):
            some = names[start : start + _NAMES_A_QUERY]
            query = (
                f"SELECT instance FROM pairs WHERE concept = ? AND instance IN ({','.join('?' * len(some))})"
            )
            found.update(name for (name,) in self._rows(query, concept, *some))
        return found

    def concepts_of(self, name: str) -> dict[str, float]:
        query = """SELECT concept, pairs.count / concepts.count FROM pairs JOIN concepts USING (concept)
                   WHERE instance = ? ORDER BY pairs.count DESC LIMIT ?"""
        return dict(self._rows(query, name, _LIKELIEST_CONCEPTS))

    def weight(self, concept: str) -> float:
        return float(self._rows("SELECT total(count) FROM concepts WHERE concept = ?", concept)[0][0])

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()


def _index_of(path: Path) -> Path:
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(
            f"Cannot read the taxonomy {path}: {error.strerror}. Check TOPK_TAXONOMY."
        ) from error
    stamp = f"{_INDEX_VERSION} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    folder = user_cache_path("topkcrawler").absolute()
    index = folder / f"taxonomy-{hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]}.sqlite"
    if _stamp_in(index) == stamp:
        return index
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(index.with_suffix(".lock")):
            if _stamp_in(index) != stamp:  # another process may have built it while this one waited
                logger.info("Indexing the taxonomy %s. This is done once.", path)
                _build(path, index, stamp)
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"Cannot index {path} in {folder}: {error}. Make room there and in {tempfile.gettempdir()}, "
            "or set XDG_CACHE_HOME to another folder."
        ) from error
    return index


def _stamp_in(index: Path) -> str | None:
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{index.as_uri()}?mode=ro", uri=True)) as database:
        return str(database.execute("SELECT max(stamp) FROM source").fetchone()[0])
    return None


def _build(path: Path, index: Path, stamp: str) -> None:
    """Readers keep the old index until the new one is whole."""
    draft = index.with_suffix(".part")
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(draft)) as database:
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA temp.journal_mode = OFF; PRAGMA cache_size = -64000;"
                "CREATE TEMP TABLE lines (concept, instance, count);"
            )
            if (
                database.executemany("INSERT INTO temp.lines VALUES (?, ?, ?)", _read_pairs(path)).rowcount
                < 1
            ):
                raise InputError(f"The taxonomy {path} is empty. Check TOPK_TAXONOMY.")
            database.executescript(_BUILD)
            database.execute("INSERT INTO source VALUES (?)", (stamp,))
            database.commit()
        draft.replace(index)
    finally:
        draft.unlink(missing_ok=True)


def _read_pairs(path: Path) -> Iterator[tuple[str, str, float]]:
    for number, line in enumerate(read_lines(path), 1):
        fields = line.rstrip().split("\t")
        count = _count(fields[2]) if len(fields) == 3 else None
        if count is not None and fields[0].strip() and fields[1].strip():
            concept, instance = concept_key(fields[0]), name_key(fields[1])
            if concept and instance and count:
                yield concept, instance, count
        elif line.strip() and not line.startswith("#") and name_key(line) != "concept instance count":
            raise InputError(
                f"{path}, line {number}: expected a concept, an instance and a count, separated by tabs, "
                f"but found {line[:80]!r}. Mend or remove the line."
            )


def _count(text: str) -> float | None:
    text = text.strip('" ')
    try:
        count = float(re.sub(r"\D", "", text) if _IN_THOUSANDS.fullmatch(text) else text)
    except ValueError:
        return None
    return count if 0 <= count <= _LARGEST_COUNT else None
