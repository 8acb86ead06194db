"""Reads the value of `-a seeds=` into addresses and saved sources."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from topkcrawler.crawl.seeds.files import read_seed_file
from topkcrawler.crawl.seeds.urls import UrlSeed, url_seed
from topkcrawler.errors import InputError

PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".html.gz", ".htm.gz")
WARC_SUFFIXES = (".warc", ".warc.gz")
_LONGEST_PATH = 4096


@dataclass(slots=True)
class Seeds:
    urls: list[UrlSeed] = field(default_factory=list)
    saved: list[Path] = field(default_factory=list)
    """Saved pages, WARC files and folders of them."""


def is_warc(path: Path) -> bool:
    return path.name.lower().endswith(WARC_SUFFIXES)


def is_saved(name: str) -> bool:
    return name.lower().endswith(PAGE_SUFFIXES + WARC_SUFFIXES)


def path_of(url: str) -> Path:
    """The file that a file: address names."""
    path = urlsplit(url).path
    return Path(url2pathname(path) if os.name == "nt" else unquote(path, errors="surrogateescape"))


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
    return next((end for end in ends if _existing(",".join(pieces[start:end]).strip())), None)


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
    return piece.lower().endswith((".txt", ".csv", *WARC_SUFFIXES)) or _end_of_path(pieces, index) is not None


def _existing(text: str, folder: Path = Path()) -> Path | None:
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
            elif seed.url.lower().endswith(WARC_SUFFIXES):
                raise InputError(f"{seed.url} is a WARC file on a server. Download it, and give its path.")
            else:
                urls.setdefault(seed.url, seed)
    if not urls and not saved:
        raise InputError("There are no seeds. Give a URL, a domain, a seed file, a saved page or a folder.")
    return Seeds(list(urls.values()), list(saved))


def _expand(value: str) -> Iterator[UrlSeed | Path]:
    path = _existing(value)
    if path is None:
        yield url_seed(value) or _refuse(value)
    elif path.is_dir():
        if next(saved_files(path), None) is None:
            raise InputError(f"The folder {value} holds no saved page (.html, .htm, .html.gz) or WARC file.")
        yield path
    elif is_saved(path.name):
        yield path
    else:
        yield from read_seed_file(path, lambda cell: _saved_source(cell, path.parent))


def _saved_source(cell: str, folder: Path) -> Path | None:
    """A saved source that a seed file names. A bare word is a heading, even if a folder has that name."""
    if "/" not in cell.strip("/") and not cell.endswith("/") and not is_saved(cell):
        return None
    path = _existing(cell, folder) or _existing(cell)
    return path if path and path.name and (is_saved(path.name) or path.is_dir()) else None


def _refuse(value: str) -> UrlSeed:
    if "://" in value and not value.lower().startswith("file:"):
        shown = re.sub(r"//.*@", "//", value)
        raise InputError(f"The seed {shown!r} is no http or https address. Check its spelling.")
    raise InputError(f"The seed {value!r} does not exist as a file or folder, and is no URL or domain.")


def saved_files(source: Path) -> Iterator[Path]:
    """The saved pages and WARC files of a source, in the same order on every machine."""
    if not source.is_dir():
        yield source
    for folder, folders, names in os.walk(source):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if is_saved(name) and not name.startswith("."):
                yield Path(folder, name)
