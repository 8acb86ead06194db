"""The pages that the models learn from, and their folds."""

import gzip
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

from topkcrawler.errors import InputError
from topkcrawler.page.document import Page
from topkcrawler.page.sniff import PageTitles
from topkcrawler.page.text import words
from topkcrawler.textfiles import GZIP_MAGIC
from topkcrawler.training.label_files import read_labels

_KINDS = ("counted", "uncounted", "none", "partial")
_SUFFIXES = (".html.gz", ".html", ".htm")


FOLDS = 5


@dataclass(frozen=True)
class LabelledPage:
    id: str
    site: str
    kind: str
    k: int | None
    names: Sequence[str]
    """Its list in rank order; empty if it has none."""
    path: Path
    titles: PageTitles
    row: Mapping[str, Any]
    """Its line of the labels, which may describe its title too."""

    def read(self) -> Page:
        """The saved page. It is read anew each time, so that training holds one tree at a time."""
        return _read_page(self.path)


def read_labelled_pages(
    files: Sequence[Path], folders: Sequence[Path], with_items: bool = True
) -> list[LabelledPage]:
    """Files of labels, each with its folder of pages or all with one. docs/training.md describes them."""
    if len(folders) not in (1, len(files)):
        raise InputError("Give one folder of pages, or one for each file of labels.")
    return [
        page
        for file, folder in zip(files, cycle(folders))
        for page in read_labels(file, partial(_labelled, folder=folder, with_items=with_items))
    ]


def _labelled(row: dict[str, Any], folder: Path, with_items: bool) -> LabelledPage:
    name, kind = str(row["id"]), str(row["kind"]).strip().lower()
    if kind not in _KINDS:
        raise InputError(f"kind is {kind!r}, but must be one of: {', '.join(_KINDS)}.")
    names = [item["name"] for item in row["items"]] if with_items and kind in ("counted", "uncounted") else []
    if not all(isinstance(each, str) and each.strip() for each in names):
        raise InputError("an item's name is empty or no text.")
    stated = str(row.get("k") or len(names)).strip().removesuffix(".0")
    if not stated.isdecimal():
        raise InputError(f"k is {stated!r}, but must be a whole number.")
    k = (int(stated) or None) if kind in ("counted", "partial") else None
    site, path = str(row.get("site") or name), _path_of(folder, name)
    return LabelledPage(
        name, site, kind, k, names, path, _read_page(path).titles, row | {"kind": kind, "k": k}
    )


def _path_of(folder: Path, name: str) -> Path:
    path = next((path for suffix in _SUFFIXES if (path := folder / f"{name}{suffix}").is_file()), None)
    if path is None:
        raise InputError(f"{folder} has no {name}.html or {name}.html.gz.")
    return path


def _read_page(path: Path) -> Page:
    body = path.read_bytes()
    return Page(gzip.decompress(body) if body.startswith(GZIP_MAGIC) else body, path.resolve().as_uri())


def fold_of(site: str) -> int:
    """Folds are split by site, so that a model can be tested on sites that it has not seen."""
    return zlib.crc32(" ".join(words(site)).encode()) % FOLDS
