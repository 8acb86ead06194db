"""Reads the value of `-a seeds=` into addresses and saved sources."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from topkcrawler.crawl.archives.entries import saved_files
from topkcrawler.crawl.archives.file_types import Format, format_of
from topkcrawler.crawl.archives.files import SavedFile, path_of
from topkcrawler.crawl.seeds.seed_files import read_seed_file
from topkcrawler.crawl.seeds.urls import UrlSeed, url_seed
from topkcrawler.errors import InputError

_ARCHIVE_SUFFIXES = (".warc", ".warc.gz", ".wacz", ".har", ".mhtml", ".webarchive")
_LONGEST_PATH = 4096


@dataclass(slots=True)
class Seeds:
    urls: list[UrlSeed] = field(default_factory=list)
    saved: list[Path] = field(default_factory=list)
    """Saved pages, archives and folders of them."""


def split_seeds(value: str) -> list[str]:
    """Split at commas, but not at those inside a URL or an existing path."""
    pieces = value.split(",")
    seeds: list[str] = []
    start = 0
    while start < len(pieces):
        end = _end_of_path(pieces, start) or _end_of_url(pieces, start)
        seeds.append(",".join(pieces[start:end]).strip())
        start = end
    return [seed for seed in seeds if seed]


def _end_of_path(pieces: list[str], start: int) -> int | None:
    ends = range(min(len(pieces), start + 16), start, -1)
    return next((end for end in ends if existing_path(",".join(pieces[start:end]).strip())), None)


def _end_of_url(pieces: list[str], start: int) -> int:
    end = start + 1
    if re.search(r"[/?]", pieces[start].split("://", 1)[-1]) and url_seed(pieces[start]):
        while end < len(pieces) and not _starts_a_seed(pieces, end):
            end += 1
    return end


def _starts_a_seed(pieces: list[str], index: int) -> bool:
    piece = pieces[index]
    if not piece:
        return index == len(pieces) - 1
    if piece[0].isspace() or piece.startswith(("./", "../", "~/", "file:")) or url_seed(piece):
        return True
    # A missing file must be reported, not taken for the end of an address; but many addresses end in .html.
    return (
        piece.lower().endswith((".txt", ".csv", ".xlsx", ".zip", *_ARCHIVE_SUFFIXES))
        or _end_of_path(pieces, index) is not None
    )


def existing_path(text: str, folder: Path = Path()) -> Path | None:
    """The file or folder that a path or a file: URL names."""
    if not text or len(text) > _LONGEST_PATH:
        return None
    try:
        path = path_of(text) if text.lower().startswith("file:") else folder / Path(text).expanduser()
        return path if path.exists() else None
    except (OSError, ValueError, RuntimeError):
        return None


def read_seeds(values: Iterable[str]) -> Seeds:
    """Sort out seeds, and read those of seed files. Raises InputError for one that cannot be used."""
    urls: dict[str, UrlSeed] = {}
    saved: dict[Path, None] = {}
    for value in values:
        for seed in _expand(value):
            if isinstance(seed, Path):
                saved[seed.resolve()] = None
            elif seed.url.lower().endswith(_ARCHIVE_SUFFIXES):
                raise InputError(f"{seed.url} is an archive on a server. Download it, and give its path.")
            else:
                urls.setdefault(seed.url, seed)
    if not urls and not saved:
        raise InputError("There are no seeds. Give a URL, a domain, a seed file, a saved page or a folder.")
    return Seeds(list(urls.values()), list(saved))


def _expand(value: str) -> Iterator[UrlSeed | Path]:
    path = existing_path(value)
    if path is None:
        yield url_seed(value) or _raise_bad_seed(value)
    elif path.is_dir() or (format := format_of(SavedFile(path))) is Format.ZIP:
        if not any(kind or entry.problem for entry, kind in saved_files(path.resolve())):
            holder = "folder" if path.is_dir() else "zip file"
            raise InputError(f"The {holder} {value} holds no saved page, and no WARC file or other archive.")
        yield path
    elif format:
        yield path
    else:
        yield from read_seed_file(path, lambda cell: _saved_source(cell, path.parent))


def _saved_source(cell: str, folder: Path) -> Path | None:
    """A saved source that a seed file names. A bare word or domain is none, even if a folder has its name."""
    is_path = "/" in cell.strip("/") or cell.endswith("/")
    path = (existing_path(cell, folder) or existing_path(cell)) if is_path or "." in cell else None
    if path is None or not path.name:
        return None
    return path if (is_path if path.is_dir() else format_of(SavedFile(path))) else None


def _raise_bad_seed(value: str) -> UrlSeed:
    if "://" in value and not value.lower().startswith("file:"):
        shown = re.sub(r"//.*@", "//", value)
        raise InputError(f"The seed {shown!r} is no http or https address. Check its spelling.")
    raise InputError(f"The seed {value!r} does not exist as a file or folder, and is no URL or domain.")
