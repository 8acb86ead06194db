"""Writes people's decisions as the labels and pages that `train ranker` reads."""

import gzip
import json
from pathlib import Path
from typing import NamedTuple

from topkcrawler.errors import InputError
from topkcrawler.exporters import replacing
from topkcrawler.library.review.decisions import labelled_pages
from topkcrawler.library.store import Library

LABELS = "labels.jsonl"
PAGES = "pages"


class Exported(NamedTuple):
    labelled: int
    without_page: int
    """The decisions on lists whose pages the library lacked."""


def export(library: Library, folder: Path) -> Exported:
    """Replace the folder's labels, once all of their pages are written."""
    lines, without_page = [], 0
    try:
        (folder / PAGES).mkdir(parents=True, exist_ok=True)
        for labelled in labelled_pages(library):
            if labelled is None:
                without_page += 1
                continue
            label, page = labelled
            (folder / PAGES / f"{label['id']}.html.gz").write_bytes(gzip.compress(page.utf8, mtime=0))
            lines.append(json.dumps(label, ensure_ascii=False) + "\n")
        with replacing(folder / LABELS) as file:
            file.write("".join(lines).encode())
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror or error}. Name another folder."
        ) from error
    return Exported(len(lines), without_page)
