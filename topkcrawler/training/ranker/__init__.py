"""Builds models/ranker.json from labelled pages."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from topkcrawler.errors import InputError
from topkcrawler.items import Title
from topkcrawler.lists.ranker import RANKER_FILE
from topkcrawler.titles.classifier import TitleClassifier
from topkcrawler.training.folds import FOLDS, fold_of
from topkcrawler.training.labelled_pages import LabelledPage, Paths, read_labelled_pages
from topkcrawler.training.ranker.stages import RankerTraining
from topkcrawler.training.titles import read_labelled, train_without

_LEAST_LISTS = 10


def train_ranker(
    labels: Paths, pages: Paths, output: Path, models: Path | None = None, titles: Path | None = None
) -> str:
    """Write a ranker to `output`, a folder or a .json file, and say what it learned from.

    If the title model has learned from these same pages, `titles` is the file of its other labelled titles.
    """
    labelled = read_labelled_pages(labels, pages)
    lists = sum(bool(each.names) for each in labelled)
    if lists < _LEAST_LISTS:
        raise InputError(
            f"The labels hold {lists} lists, and a ranker needs {_LEAST_LISTS}. Label more pages."
        )
    ranker = RankerTraining(labelled, _read_titles(labelled, models, titles), models).ranker()
    file = output if output.suffix == ".json" else output / RANKER_FILE
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(ranker.to_json(), encoding="utf-8")
    return f"Wrote {file}, from {lists} pages with a list and {len(labelled) - lists} without."


def _read_titles(
    pages: Sequence[LabelledPage], models: Path | None, titles: Path | None
) -> list[Title | None]:
    if titles is None:
        classifiers = [TitleClassifier.load(models)] * FOLDS
    else:
        lone = read_labelled(titles)
        classifiers = []
        for fold in range(FOLDS):
            with tempfile.TemporaryDirectory() as folder:
                train_without(fold, Path(folder), pages, lone)
                classifiers.append(TitleClassifier.load(Path(folder)))
    return [classifiers[fold_of(page.site)].classify_page(page.titles) for page in pages]
