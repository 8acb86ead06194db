"""The pages that the ranker learns from, and whether a candidate is a page's labelled list."""

import gzip
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from topkcrawler.errors import InputError
from topkcrawler.page.document import Page
from topkcrawler.page.text import words
from topkcrawler.textfiles import GZIP_MAGIC
from topkcrawler.training.label_files import read_labels

_KINDS = ("counted", "uncounted", "none", "partial")
_SUFFIXES = (".html.gz", ".html", ".htm")


@dataclass(frozen=True)
class LabelledPage:
    id: str
    site: str
    kind: str
    k: int | None
    names: Sequence[str]
    """Its list in rank order; empty if it has none."""
    page: Page
    row: Mapping[str, Any]
    """Its line of the labels, which may describe its title too."""


def read_labelled_pages(labels: Path, folder: Path) -> Iterator[LabelledPage]:
    """docs/training.md describes the labels. Pages that hold only a part of their list are passed over."""
    pages = read_labels(labels, lambda row: _labelled(row, folder))
    return (labelled for labelled in pages if labelled.kind != "partial")


def _labelled(row: dict[str, Any], folder: Path) -> LabelledPage:
    name, kind = str(row["id"]), str(row["kind"]).strip().lower()
    if kind not in _KINDS:
        raise InputError(f"kind is {kind!r}, but must be one of: {', '.join(_KINDS)}.")
    names = [item["name"] for item in row["items"]] if kind in ("counted", "uncounted") else []
    if not all(isinstance(each, str) and each.strip() for each in names):
        raise InputError("an item's name is empty or no text.")
    stated = str(row.get("k") or len(names)).strip().removesuffix(".0")
    if not stated.isdecimal():
        raise InputError(f"k is {stated!r}, but must be a whole number.")
    k = int(stated) if kind == "counted" else None
    return LabelledPage(
        name,
        str(row.get("site") or name),
        kind,
        k,
        names,
        saved_page(folder, name),
        row | {"kind": kind, "k": k},
    )


def saved_page(folder: Path, name: str) -> Page:
    path = next((path for suffix in _SUFFIXES if (path := folder / f"{name}{suffix}").is_file()), None)
    if path is None:
        raise InputError(f"{folder} has no {name}.html or {name}.html.gz.")
    body = path.read_bytes()
    return Page(gzip.decompress(body) if body.startswith(GZIP_MAGIC) else body, path.resolve().as_uri())


@lru_cache(maxsize=1 << 16)
def _word_set(text: str) -> frozenset[str]:
    found = frozenset(words(text[:200]))
    return found - {"a", "an", "the"} or found


def points_at(text: str, name: str) -> bool:
    """Whether a line is about the named thing, however the name was trimmed."""
    found, wanted = _word_set(text), _word_set(name)
    return bool(found and wanted) and (
        len(found & wanted) >= 0.6 * len(wanted) or (found <= wanted and len(found) >= 0.3 * len(wanted))
    )


def likeness(text: str, name: str) -> float:
    found, wanted = _word_set(text), _word_set(name)
    return len(found & wanted) / (len(found | wanted) or 1)
