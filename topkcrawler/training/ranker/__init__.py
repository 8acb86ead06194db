"""Builds models/ranker.json from labelled pages."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from topkcrawler.errors import InputError
from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.ranker import RANKER_FILE, Ranker
from topkcrawler.titles.classifier import TitleClassifier, unpromising_title
from topkcrawler.training.labelled_pages import FOLDS, LabelledPage, fold_of, read_labelled_pages
from topkcrawler.training.ranker.cross_fitting import NO_LIST_FOUND, RankerTraining
from topkcrawler.training.ranker.tuning import tuned, tuning_example
from topkcrawler.training.titles.crfs import train_without
from topkcrawler.training.titles.labelled_titles import read_labelled

_LEAST_LISTS = 10


def train_ranker(
    labels: Sequence[Path],
    pages: Sequence[Path],
    output: Path,
    models: Path | None = None,
    titles: Path | None = None,
    from_scratch: bool = False,
) -> str:
    """Write a ranker to `output`, a folder or a .json file, and say what it learned from.

    It starts from the ranker in `models`, or the shipped one. If the title model has learned from these same
    pages, `titles` is the file of its other labelled titles.
    """
    labelled = read_labelled_pages(labels, pages)
    lists = sum(bool(each.names) for each in labelled)
    if from_scratch and lists < _LEAST_LISTS:
        raise InputError(
            f"The labels hold {lists} lists, and a new ranker needs {_LEAST_LISTS}. Label more pages."
        )
    read = _read_titles(labelled, models, titles)
    if from_scratch:
        ranker, remark = RankerTraining(labelled, read, models).ranker(), ""
    else:
        ranker, remark = _fine_tuned(labelled, read, models)
    file = output if output.suffix == ".json" else output / RANKER_FILE
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(ranker.to_json(), encoding="utf-8")
    return f"Wrote {file}, from {lists} pages with a list and {len(labelled) - lists} without.{remark}"


def _fine_tuned(
    labelled: Sequence[LabelledPage], titles: Sequence[Title | None], models: Path | None
) -> tuple[Ranker, str]:
    """The adjusted ranker, and a remark on what was left as it was."""
    start, taxonomy = Ranker.load(models), Taxonomy.load(None, models)
    examples = [
        tuning_example(start, page, title or unpromising_title(page.titles), taxonomy)
        for page, title in zip(labelled, titles, strict=True)
    ]
    found = [example is not None for page, example in zip(labelled, examples, strict=True) if page.names]
    if found and not any(found):
        raise InputError(NO_LIST_FOUND)
    ranker = tuned(start, list(filter(None, examples)))
    remark = (
        ""
        if all(found)
        else f" The ranker proposes no such list on {found.count(False)} pages, which teach nothing."
    )
    if ranker.candidates is start.candidates:
        remark += " The weights are unchanged: no change helped on labelled sites that it was not fitted to."
    return ranker, remark


def _read_titles(
    pages: Sequence[LabelledPage], models: Path | None, titles: Path | None
) -> list[Title | None]:
    if titles is None:
        classifiers = [TitleClassifier.load(models)] * FOLDS
    else:
        other_titles = read_labelled(titles)
        classifiers = []
        for fold in range(FOLDS):
            with tempfile.TemporaryDirectory() as folder:
                train_without(fold, Path(folder), pages, other_titles)
                classifiers.append(TitleClassifier.load(Path(folder)))
    return [classifiers[fold_of(page.site)].classify_page(page.titles) for page in pages]
