"""The labelled corpus and its scorer, as every benchmark reads them. See docs/training.md."""

import argparse
import gzip
import json
import runpy
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from topkcrawler.training.labelled_pages import LabelledPage, read_labelled_pages

Row = dict[str, Any]

WHOLE_PAGES = ("lists", "wild", "sites")
MARKDOWN = ("articles", "posts")
"""Articles rendered from Markdown, with no site round them. They are much easier than whole pages."""
ENGLISH = (*WHOLE_PAGES, *MARKDOWN)
SETS = (*ENGLISH, "languages")


@dataclass(frozen=True)
class Corpus:
    shared: Path

    @property
    def folder(self) -> Path:
        return self.shared / "corpus"

    @cached_property
    def scorer(self) -> dict[str, Any]:
        """The functions of score.py."""
        return runpy.run_path(str(self.shared / "score.py"))

    def labels(self, name: str = "lists") -> list[Row]:
        return [json.loads(line) for line in (self.folder / f"{name}.jsonl").read_bytes().splitlines()]

    def html(self, label: Row, name: str = "lists") -> bytes:
        return gzip.decompress((self.folder / name / f"{label['id']}.html.gz").read_bytes())

    def pages(self, name: str = "lists") -> Iterator[tuple[Row, bytes]]:
        return ((label, self.html(label, name)) for label in self.labels(name))

    def labelled_pages(self, *names: str) -> list[LabelledPage]:
        """The pages as training takes them."""
        return read_labelled_pages(
            [self.folder / f"{name}.jsonl" for name in names], [self.folder / name for name in names]
        )


def corpus_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser whose `--shared` gives `corpus`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--shared",
        dest="corpus",
        metavar="DIR",
        type=lambda text: Corpus(Path(text)),
        default="../shared",
        help="the folder that holds corpus/ and score.py",
    )
    return parser
