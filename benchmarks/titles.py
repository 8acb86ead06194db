"""The title classifier's accuracy in 5-fold cross-validation: `python -m benchmarks.titles`.

Pages are split by site. Lone titles have no site, and are split by their words.
"""

import argparse
import gzip
import json
import runpy
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from topkcrawler.items import Title
from topkcrawler.page.document import Page
from topkcrawler.page.sniff import PageTitles
from topkcrawler.page.text import words
from topkcrawler.titles.classifier import TitleClassifier
from topkcrawler.training.titles import page_examples, read_labelled, train_titles, unseen

FOLDS = 5

Row = dict[str, Any]


def fold_of(key: str) -> int:
    return zlib.crc32(" ".join(words(key)).encode()) % FOLDS


def read_pages(corpus: Path) -> list[tuple[Row, PageTitles]]:
    rows = map(json.loads, (corpus / "lists.jsonl").read_text("utf-8").splitlines())
    return [
        (r, Page(gzip.decompress((corpus / f"lists/{r['id']}.html.gz").read_bytes())).titles) for r in rows
    ]


def train_fold(corpus: Path, pages: list[tuple[Row, PageTitles]], fold: int, folder: Path) -> None:
    """Write a classifier that has seen none of the fold's titles, from either label file."""
    examples = [(fold_of(title.text), title) for title in read_labelled(corpus / "titles.jsonl")]
    examples += [
        (fold_of(row["site"]), title) for row, titles in pages for title in page_examples(row, titles)
    ]
    held_out = [title.text for its_fold, title in examples if its_fold == fold]
    held_out += [text for row, titles in pages if fold_of(row["site"]) == fold for text in titles]
    train_titles(unseen((title for its_fold, title in examples if its_fold != fold), held_out), folder)


def classifiers(corpus: Path, pages: list[tuple[Row, PageTitles]]) -> Iterator[tuple[int, TitleClassifier]]:
    for fold in range(FOLDS):
        with tempfile.TemporaryDirectory() as folder:
            train_fold(corpus, pages, fold, Path(folder))
            yield fold, TitleClassifier.load(Path(folder))


def gate_figures(read: list[tuple[Row, Title | None]]) -> dict[str, float]:
    pages = Counter(row["kind"] for row, _ in read)
    passed = Counter(row["kind"] for row, title in read if title)
    right = Counter(row["kind"] for row, title in read if title and title.k == row.get("k"))
    return {
        "counted_passed": passed["counted"] / pages["counted"],
        "counted_with_right_k": right["counted"] / pages["counted"],
        "uncounted_passed": passed["uncounted"] / pages["uncounted"],
        "uncounted_with_no_k": right["uncounted"] / pages["uncounted"],
        "none_passed": passed["none"] / pages["none"],
    }


def show(heading: str, figures: dict[str, float]) -> None:
    print(heading)
    for name, value in figures.items():
        print(f"  {name:24}{value:.3f}" if isinstance(value, float) else f"  {name:24}{value}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="holds corpus/ and score.py")
    parser.add_argument("--misses", action="store_true", help="list the titles that get a wrong k")
    args = parser.parse_args()
    corpus, scorer = args.shared / "corpus", runpy.run_path(str(args.shared / "score.py"))
    labels, pages = scorer["read_rows"](corpus / "titles.jsonl"), read_pages(corpus)
    rows: list[Row] = []
    read: list[tuple[Row, Title | None]] = []
    for fold, classifier in classifiers(corpus, pages):
        found = (classifier.classify(label["title"]) for label in labels if fold_of(label["title"]) == fold)
        rows += [{"title": title.text, **asdict(title)} for title in found if title]
        read += [
            (row, classifier.classify_page(titles)) for row, titles in pages if fold_of(row["site"]) == fold
        ]
    misses: list[str] = []
    show("Titles", scorer["score_titles"](rows, labels, misses))
    lists = [(asdict(title), row) for row, title in read if title and row["kind"] in ("counted", "uncounted")]
    show("Pages at the gate", gate_figures(read) | scorer["field_figures"](lists))
    if args.misses:
        print(*misses, sep="\n")


if __name__ == "__main__":
    main()
