"""Saved files, on the disk or within a zip file, which is read as if it were a folder."""

import io
import lzma
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from topkcrawler.crawl.downloads.compression import gunzip
from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.page.decoding import MAX_PAGE_BYTES
from topkcrawler.textfiles import GZIP_MAGIC

# Text compresses about tenfold. A member with a much higher ratio is a zip bomb.
_MOST_EXPANSION = 200
_LOCAL_HEADER = 30
# An encrypted member raises RuntimeError, and one packed by an unknown method NotImplementedError.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, UnicodeError)


def path_of(url: str) -> Path:
    """The path that a file: address names."""
    path = urlsplit(url).path
    return Path(url2pathname(path) if os.name == "nt" else unquote(path, errors="surrogateescape"))


@dataclass(frozen=True, slots=True)
class SavedFile:
    path: Path
    """For a member of a zip file, the zip file's path and then the member's."""
    zip_path: Path | None = None

    @classmethod
    def at(cls, path: Path) -> Self:
        """The file at a path, which may lead into a zip file."""
        holder = next((parent for parent in (path, *path.parents) if parent.exists()), path)
        return cls(path, holder if holder != path and holder.is_file() else None)

    @property
    def url(self) -> str:
        return self.path.as_uri()

    def exists(self) -> bool:
        if self.zip_path is None:
            return self.path.is_file()
        try:
            return self.path in _listing(self.zip_path)[1]
        except UnreadablePageError:
            return False

    @property
    def size(self) -> int:
        return _listing(self.zip_path)[1][self.path].file_size if self.zip_path else self.path.stat().st_size

    def start(self, length: int) -> bytes:
        """Its first bytes. Raises UnreadablePageError."""
        if not self.exists():
            raise UnreadablePageError("There is no such file.")
        with _translating_errors():
            if self.zip_path is None:
                with self.path.open("rb") as file:
                    return file.read(min(self.size + 1, length))
            archive, members = _listing(self.zip_path)
            with archive.open(members[self.path]) as member:
                return member.read(length)

    def read(self, limit: int = MAX_PAGE_BYTES) -> bytes:
        """Its bytes, unzipped. Raises LimitError or UnreadablePageError."""
        if len(body := self.start(limit + 1)) > limit:
            raise LimitError("size", f"The file is larger than the limit of {limit >> 20} MB.")
        return gunzip(body, limit) if body.startswith(GZIP_MAGIC) else body

    @contextmanager
    def open(self) -> Iterator["io.BufferedReader[Any]"]:
        """A stream in which seeking is cheap. Raises LimitError or UnreadablePageError."""
        with _translating_errors():
            if self.zip_path is None:
                with self.path.open("rb") as file:
                    yield file
                return
            member = _listing(self.zip_path)[1].get(self.path)
            if member is None:
                raise UnreadablePageError("There is no such file.")
            if member.compress_type != zipfile.ZIP_STORED or member.flag_bits & 1:
                yield io.BufferedReader(_FileSlice(_unpacked(self.zip_path, member), 0, member.file_size))
                return
            with self.zip_path.open("rb") as file:
                file.seek(member.header_offset)
                header = file.read(_LOCAL_HEADER)
                name, extra = (int.from_bytes(header[at : at + 2], "little") for at in (26, 28))
                yield io.BufferedReader(_FileSlice(file, file.tell() + name + extra, member.file_size))

    def members(self) -> list["SavedFile"]:
        """The files in this zip file, hidden ones aside. Raises UnreadablePageError."""
        paths = sorted(_listing(self.path)[1])
        return [
            SavedFile(path, self.path)
            for path in paths
            if not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(self.path).parts)
        ]


def files_in(folder: Path) -> Iterator[SavedFile]:
    """The files in a folder and below it, hidden ones aside, in the same order on every machine."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (SavedFile(Path(parent, name)) for name in sorted(names) if not name.startswith("."))


@contextmanager
def _translating_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnreadablePageError(f"The file cannot be read: {error.strerror or error}.") from error
    except _BAD_ZIP as error:
        problem = "needs a password" if "password" in str(error) else f"is damaged ({error})"
        raise UnreadablePageError(f"The zip file {problem}.") from error


def _listing(path: Path) -> tuple[zipfile.ZipFile, dict[Path, zipfile.ZipInfo]]:
    with _translating_errors():
        status = path.stat()
        return _opened(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _opened(path: Path, *version: int) -> tuple[zipfile.ZipFile, dict[Path, zipfile.ZipInfo]]:
    archive = zipfile.ZipFile(path)
    members = {}
    for member in archive.infolist():
        parts = [part for part in PurePosixPath(member.filename.replace("\\", "/")).parts if part.strip("/.")]
        if parts and not member.is_dir() and (inner := path.joinpath(*parts)).is_relative_to(path):
            members[inner] = member
    return archive, members


@lru_cache(maxsize=2)
def _unpacked(path: Path, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.file_size > max(_MOST_EXPANSION * member.compress_size, MAX_PAGE_BYTES):
        raise LimitError("size", f"It unpacks to over {_MOST_EXPANSION} times its size, which is the limit.")
    copy = tempfile.TemporaryFile()  # noqa: SIM115 (it is deleted when it leaves the cache)
    with _listing(path)[0].open(member) as packed:
        shutil.copyfileobj(packed, copy)
    return copy


class _FileSlice(io.RawIOBase):
    """A part of a file, as a file of its own. Several may share that file."""

    def __init__(self, file: IO[bytes], start: int, length: int) -> None:
        self._file, self._start, self._length = file, start, length
        self._at = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._length)[whence]
        return self._at

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._start + self._at)
        data = self._file.read(max(min(len(buffer), self._length - self._at), 0))
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)
