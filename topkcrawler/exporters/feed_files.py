"""Feed files on this machine. A list that was added to one survives a kill at any moment."""

import logging
import os
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

from topkcrawler.exporters.documents import Document
from topkcrawler.exporters.jsonlines import LineFile, read_records
from topkcrawler.exporters.locks import lock_file, locked

logger = logging.getLogger(__name__)


class LinesFeed:
    """A .jsonl feed: each list goes straight into the file."""

    document: Document | None = None

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines = LineFile(path)
        self._held = ExitStack()

    def reserve(self, *, replace: bool) -> None:
        """Raise now, and not after the crawl, if the feed cannot be written. It loses nothing yet."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            # A folder that forbids new files may still hold a feed that can be written.
            with suppress(PermissionError):
                self._held.enter_context(
                    lock_file(self.path.with_name(f".{self.path.name}.lock"), shared=not replace)
                )
        except BlockingIOError:
            raise BlockingIOError(
                0, "another crawl is writing it, and crawls can share it only with -o"
            ) from None
        if replace:
            self.path.open("ab").close()
        else:
            self.lines.check()

    def begin(self, *, replace: bool) -> int:
        """Get ready for the first list, and say where in `lines` it will start."""
        if replace:
            self.lines.clear()
        return self.lines.append()

    def publish(self) -> None:
        """Make the file hold every list that was added."""

    def release(self) -> None:
        """Give up what `reserve` took."""
        self._held.close()


class DocumentFeed(LinesFeed):
    """A .json, .csv or .xlsx feed. Its lists wait in a folder beside it, then replace it in one step.

    In NAME.partial, `lists.jsonl` holds the lists; `replace` marks that the old file's content is to go;
    `next` is the new file, which is whole once `lists.jsonl` is gone. Later releases must read this layout.
    """

    document: Document

    def __init__(self, path: Path, document: Document) -> None:
        super().__init__(path)
        self.document = document
        self._folder = path.with_name(path.name + ".partial")
        self._replace_mark = self._folder / "replace"
        self._next = self._folder / "next"
        self._reserved = False
        self.lines = LineFile(self._folder / "lists.jsonl")

    def reserve(self, *, replace: bool) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = self._held.enter_context((self._folder / "lock").open("ab"))
            self._held.enter_context(locked(lock.fileno(), wait=False))
        except BlockingIOError:
            self._held.close()
            raise BlockingIOError(0, "another crawl is writing it, and only .jsonl can be shared") from None
        self._reserved = True
        if not self.lines.path.exists():
            self._put_in_place()
        elif not replace and (waiting := sum(1 for _ in read_records(self.lines.path))):
            logger.info("%d lists of an interrupted crawl will be added to %s.", waiting, self.path)
        if self.path.exists():
            self.path.open("ab").close()
        if not replace and (existing := self._existing()):
            self.document.check(existing)

    def begin(self, *, replace: bool) -> int:
        size = super().begin(replace=replace)
        if replace:
            self._replace_mark.touch()
        return size

    def publish(self) -> None:
        if not self.lines.path.exists():
            return
        existing = self._existing()
        if existing and not self.lines.path.stat().st_size:
            self._next.unlink(missing_ok=True)
        else:
            self._write_next(existing)
        self.lines.path.unlink()
        self._put_in_place()

    def release(self) -> None:
        if self._reserved:
            self._reserved = False
            self._held.close()
            if not self.lines.path.exists() and not self._next.exists():
                shutil.rmtree(self._folder, ignore_errors=True)

    def _existing(self) -> Path | None:
        kept = not self._replace_mark.exists() and self.path.exists() and self.path.stat().st_size
        return self.path if kept else None

    def _write_next(self, existing: Path | None) -> None:
        try:
            with self._next.open("wb") as file:
                self.document.write(file, lambda: read_records(self.lines.path), existing)
                file.flush()
                os.fsync(file.fileno())
            if self.path.exists():
                shutil.copymode(self.path, self._next)
        except Exception:
            self._next.unlink(missing_ok=True)
            logger.error(
                "The lists are safe in %s. The next crawl with -o %s adds them.", self.lines.path, self.path
            )
            raise

    def _put_in_place(self) -> None:
        if self._next.exists():
            self._next.replace(self.path)
        self._replace_mark.unlink(missing_ok=True)


def feed_file(path: Path, document: Document | None) -> LinesFeed:
    return LinesFeed(path) if document is None else DocumentFeed(path, document)
