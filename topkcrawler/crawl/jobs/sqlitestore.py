"""The requests of a job, in JOBDIR/requests.sqlite. A kill takes it back to its last checkpoint."""

import logging
import sqlite3
from collections import Counter, deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from topkcrawler.crawl.jobs.requeststore import Entry, Progress, StoreError, dump, load

logger = logging.getLogger(__name__)

VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE job (spider TEXT NOT NULL, state TEXT NOT NULL);
CREATE TABLE seen (fingerprint BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE requests (
    ticket INTEGER PRIMARY KEY,
    server TEXT NOT NULL,
    priority INTEGER NOT NULL,
    waiting INTEGER NOT NULL DEFAULT 1,
    payload TEXT NOT NULL
);
CREATE INDEX best_first ON requests (server, priority DESC, ticket) WHERE waiting;
CREATE TABLE budgets (site TEXT PRIMARY KEY, spent INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE refundable (site TEXT PRIMARY KEY, pages INTEGER NOT NULL) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
COMMIT;
"""
_RECOVERY = """
BEGIN;
UPDATE requests SET waiting = 1 WHERE NOT waiting;
UPDATE budgets SET spent = spent - (SELECT pages FROM refundable WHERE site = budgets.site)
    WHERE site IN (SELECT site FROM refundable);
DELETE FROM refundable;
COMMIT;
"""


class SqliteStore:
    """A RequestStore for one process at a time. A request is deleted only when it is done."""

    def __init__(self, folder: Path, spider: str) -> None:
        self._folder = folder
        with self._translating_errors():
            folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(folder / "requests.sqlite", timeout=2)
            try:
                self._open(spider)
            except BaseException:
                self._db.close()
                raise

    def _open(self, spider: str) -> None:
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise StoreError(f"The job in {self._folder} is from a later topkcrawler. Upgrade to resume it.")
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        self._db.executescript(_RECOVERY if version else _SCHEMA)
        self._db.execute("INSERT INTO job SELECT ?, '{}' WHERE NOT EXISTS (SELECT 1 FROM job)", [spider])
        owner, self._saved_state = self._db.execute("SELECT spider, state FROM job").fetchone()
        if owner != spider:
            raise StoreError(f"The job in {self._folder} is of the spider {owner}. Give another JOBDIR.")
        self.state = load(self._saved_state)
        counts = self._db.execute("SELECT server, count(*) FROM requests WHERE waiting GROUP BY server")
        self._waiting = Counter(dict(counts))
        self._turns = deque(self._waiting)
        self._size = self._waiting.total()
        self._refundable: dict[str, int] = {}
        if self._size:
            logger.info("Resuming the job in %s: %s requests are left.", self._folder, f"{self._size:,}")
        elif self._db.execute("SELECT 1 FROM seen").fetchone():
            logger.warning(
                "The job in %s has no requests left, so only the seeds that it has not read are crawled. "
                "To crawl from the start, delete that folder.",
                self._folder,
            )

    def add(self, entry: Entry) -> bool:
        with self._translating_errors():
            seen = "INSERT OR IGNORE INTO seen VALUES (?)"
            if entry.fingerprint and not self._db.execute(seen, [entry.fingerprint]).rowcount:
                return False
            row = [entry.server, entry.priority, entry.payload]
            self._db.execute("INSERT INTO requests (server, priority, payload) VALUES (?, ?, ?)", row)
        if entry.server not in self._waiting:
            self._turns.append(entry.server)
        self._waiting[entry.server] += 1
        self._size += 1
        return True

    def take(self, busy: Collection[str]) -> tuple[int, str] | None:
        for _ in range(len(self._turns)):
            server = self._turns[0]
            self._turns.rotate(-1)
            if server not in busy:
                return self._take_from(server)
        return None

    def _take_from(self, server: str) -> tuple[int, str]:
        with self._translating_errors():
            ticket, payload = self._db.execute(
                "SELECT ticket, payload FROM requests WHERE waiting AND server = ? "
                "ORDER BY priority DESC, ticket LIMIT 1",
                [server],
            ).fetchone()
            self._db.execute("UPDATE requests SET waiting = 0 WHERE ticket = ?", [ticket])
        self._waiting[server] -= 1
        if not self._waiting[server]:
            del self._waiting[self._turns.pop()]
        return ticket, payload

    def spend(self, site: str, budget: int) -> int:
        with self._translating_errors():
            row = self._db.execute("SELECT spent FROM budgets WHERE site = ?", [site]).fetchone()
            spent: int = (row[0] if row else 0) + 1
            if spent > budget:
                return 0
            self._db.execute("INSERT OR REPLACE INTO budgets VALUES (?, ?)", [site, spent])
        return spent

    def checkpoint(self, progress: Progress) -> None:
        # A postponed request needs no mark: the next run puts back all that was taken and is not done.
        with self._translating_errors():
            self._db.executemany("DELETE FROM requests WHERE ticket = ?", zip(progress.done))
            if progress.refundable != self._refundable:
                self._refundable = dict(progress.refundable)
                self._db.execute("DELETE FROM refundable")
                self._db.executemany("INSERT INTO refundable VALUES (?, ?)", self._refundable.items())
            if (state := self._dumped_state()) != self._saved_state:
                self._saved_state = state
                self._db.execute("UPDATE job SET state = ?", [state])
            self._db.commit()
        self._size -= len(progress.done) + len(progress.postponed)

    def _dumped_state(self) -> str:
        try:
            return dump(self.state)
        except ValueError as error:
            raise StoreError(f"The spider's state must hold plain values only: {error}.") from error

    def unfinished(self) -> bool:
        return self._size > 0

    def __len__(self) -> int:
        return self._size

    def close(self) -> None:
        with self._translating_errors():
            self._db.close()

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", None) == "SQLITE_BUSY":
                raise StoreError(
                    f"Another crawl is running the job in {self._folder}. Give each its own JOBDIR."
                ) from error
            cause = getattr(error, "strerror", None) or error
            raise StoreError(
                f"Cannot keep the job in {self._folder}: {cause}. "
                "Check that folder and the free space on its disk, and run again."
            ) from error
