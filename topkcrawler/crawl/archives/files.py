"""Saved files, on the disk or within a zip file, which is read as if it were a folder."""

import bz2
import io
import lzma
import os
import struct
import tempfile
import zipfile
import zlib
from collections import Counter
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
_PIECE = 256 * 1024
# An encrypted member raises RuntimeError, and one packed by an unknown method NotImplementedError.
_BAD_ZIP = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    UnicodeError,
)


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

    @property
    def version(self) -> tuple[int, int]:
        """It changes when the file does."""
        status = (self.zip_path or self.path).stat()
        return status.st_mtime_ns, status.st_size

    def start(self, length: int) -> bytes:
        """Its first bytes. Raises UnreadablePageError."""
        if not self.exists():
            raise UnreadablePageError("There is no such file.")
        with _translating_errors():
            if self.zip_path is None:
                with self.path.open("rb") as file:
                    return file.read(min(self.size + 1, length))
            return b"".join(_decompressed(self.zip_path, _listing(self.zip_path)[1][self.path], length))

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
                yield _stored_bytes(file, member)

    def beside(self, name: str) -> "SavedFile":
        """The file of that name in the same folder. Raises ValueError if the name is a path."""
        return SavedFile(self.path.with_name(name), self.zip_path)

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
    # Of members with one name, the last keeps it, as when the file is unzipped. The others get a number.
    repeats: Counter[Path] = Counter()
    for member in reversed(archive.infolist()):
        parts = [part for part in PurePosixPath(member.filename.replace("\\", "/")).parts if part.strip("/.")]
        if parts and not member.is_dir() and (named := path.joinpath(*parts)).is_relative_to(path):
            inner, (stem, dot, suffixes) = named, named.name.partition(".")
            while inner in members:
                repeats[named] += 1
                inner = named.with_name(f"{stem} ({repeats[named]}){dot}{suffixes}")
            members[inner] = member
    return archive, members


@lru_cache(maxsize=2)
def _unpacked(path: Path, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.file_size > max(_MOST_EXPANSION * member.compress_size, MAX_PAGE_BYTES):
        raise LimitError("size", f"It unpacks to over {_MOST_EXPANSION} times its size, which is the limit.")
    copy = tempfile.TemporaryFile()  # noqa: SIM115 (it is deleted when it leaves the cache)
    copy.writelines(_decompressed(path, member, member.file_size))
    return copy


def _decompressed(path: Path, member: zipfile.ZipInfo, length: int) -> Iterator[bytes]:
    """The member's first bytes, in pieces. zipfile does not limit the output of bzip2 and LZMA."""
    left, checksum = min(length, member.file_size), 0
    with path.open("rb") as file:
        stream: io.BufferedIOBase | IO[bytes]
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
            stream = _listing(path)[0].open(member)
        elif member.compress_type == zipfile.ZIP_BZIP2:
            stream = bz2.BZ2File(_stored_bytes(file, member))
        else:
            stream = _lzma_stream(_stored_bytes(file, member), left)
        with stream:
            while left and (piece := stream.read(min(left, _PIECE))):
                left, checksum = left - len(piece), zlib.crc32(piece, checksum)
                yield piece
    if length >= member.file_size and checksum != member.CRC:
        raise zipfile.BadZipFile("bad CRC-32")


def _lzma_stream(packed: IO[bytes], length: int) -> lzma.LZMAFile:
    """The header may ask for a dictionary of 4 GB, but none needs to be larger than the output."""
    properties, dictionary = struct.unpack("<4xBI", packed.read(9))
    options = {"lc": properties % 9, "lp": properties // 9 % 5, "pb": properties // 45}
    size = max(min(dictionary, length + _PIECE), 4096)
    filters = [{"id": lzma.FILTER_LZMA1, "dict_size": size, **options}]
    return lzma.LZMAFile(packed, format=lzma.FORMAT_RAW, filters=filters)


def _stored_bytes(file: IO[bytes], member: zipfile.ZipInfo) -> "io.BufferedReader[Any]":
    """The member's data as it stands in the zip file."""
    file.seek(member.header_offset)
    name, extra = struct.unpack("<26xHH", file.read(_LOCAL_HEADER))
    return io.BufferedReader(_FileSlice(file, file.tell() + name + extra, member.compress_size))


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
