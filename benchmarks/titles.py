"""The title classifier's accuracy in 5-fold cross-validation: `python -m benchmarks.titles`.

Pages are split by site. Lone titles have no site, and are split by their words.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from benchmarks.corpus import ENGLISH, SETS, Corpus, Row, corpus_parser
from topkcrawler.items import Title
from topkcrawler.titles.classifier import TitleClassifier
from topkcrawler.training.labelled_pages import FOLDS, LabelledPage, fold_of
from topkcrawler.training.titles.crfs import train_titles
from topkcrawler.training.titles.labelled_titles import page_examples, read_labelled, unseen


def classifiers(corpus: Corpus, pages: list[LabelledPage]) -> Iterator[tuple[int, TitleClassifier]]:
    """For each fold, a classifier that has seen none of its titles, from any label file."""
    examples = [(fold_of(title.text), title) for title in read_labelled(corpus.folder / "titles.jsonl")]
    examples += [
        (fold_of(page.site), title) for page in pages for title in page_examples(page.row, page.titles)
    ]
    for fold in range(FOLDS):
        held_out = [title.text for its_fold, title in examples if its_fold == fold]
        held_out += [text for page in pages if fold_of(page.site) == fold for text in page.titles]
        with tempfile.TemporaryDirectory() as folder:
            others = (title for its_fold, title in examples if its_fold != fold)
            train_titles(unseen(others, held_out), Path(folder))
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
    parser = corpus_parser(__doc__)
    parser.add_argument("--misses", action="store_true", help="list the titles that get a wrong k")
    args = parser.parse_args()
    corpus = args.corpus
    labels, pages = corpus.labels("titles"), corpus.labelled_pages(*SETS)
    rows: list[Row] = []
    read: dict[str, list[tuple[Row, Title | None]]] = {"English": [], "Other": []}
    for fold, classifier in classifiers(corpus, pages):
        found = (classifier.classify(label["title"]) for label in labels if fold_of(label["title"]) == fold)
        rows += [{"title": title.text, **asdict(title)} for title in found if title]
        for page in pages:
            if fold_of(page.site) == fold:
                part = "English" if page.path.parent.name in ENGLISH else "Other"
                read[part].append((dict(page.row), classifier.classify_page(page.titles)))
    misses: list[str] = []
    show("Titles", corpus.scorer["score_titles"](rows, labels, misses))
    for part, own in read.items():
        show(f"{part} pages at the gate", gate_figures(own))
    if args.misses:
        print(*misses, sep="\n")


if __name__ == "__main__":
    main()
