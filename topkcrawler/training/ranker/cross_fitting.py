"""Trains the ranker's models in turn, each on the out-of-fold predictions of the one before.

On its own training pages a model is surer than in use, and the next would trust it too far. The pages are
read twice, one at a time, and only their features are kept.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from topkcrawler.errors import InputError
from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.candidates.picker import Picker
from topkcrawler.lists.features.members import MemberLayout
from topkcrawler.lists.ranker import Ranker
from topkcrawler.training.labelled_pages import FOLDS, LabelledPage, fold_of
from topkcrawler.training.ranker.acceptance import (
    Prediction,
    fit_acceptance,
    numbered_confidence,
    predict,
    thresholds,
)
from topkcrawler.training.ranker.augmentation import REAL, from_examples
from topkcrawler.training.ranker.candidate_models import Models, QueryGroup, fit_candidates, query_group
from topkcrawler.training.ranker.families import FeatureSet, feature_set
from topkcrawler.training.ranker.picker_models import PickerRows, fit_picker, picker_rows

NO_LIST_FOUND = "No labelled list was found on its page. Give each item's name as the page shows it."

Map = Callable[..., Iterable[Any]]
"""The built-in `map`, or that of a pool of processes."""


class RankerTraining:
    """The features of labelled pages, from which rankers are fitted. It can be pickled."""

    def __init__(
        self,
        pages: Sequence[LabelledPage],
        titles: Sequence[Title | None],
        models: Path | None = None,
        each: Map = map,
        features: FeatureSet | None = None,
    ) -> None:
        """`titles` are the pages' readings, by a title model that has not seen them."""
        self.features = features = features or feature_set()
        self._rows = list(chain(*each(partial(_picker_rows, models, features.members), pages, titles)))
        if not any(rows.form == REAL and rows.members for rows in self._rows):
            raise InputError(NO_LIST_FOUND)
        fit = partial(fit_picker, layout=features.members)
        self._pickers = list(each(fit, (_without(self._rows, {fold}) for fold in range(FOLDS))))
        pickers = [self._pickers[fold_of(page.site)] for page in pages]
        self.groups = list(
            chain(*each(partial(_query_groups, models, features.candidates), pages, titles, pickers))
        )
        self._fitted: dict[frozenset[int], Models] = {}

    def ranker(self, without: int | None = None) -> Ranker:
        """The ranker of all the pages, or of those outside one fold. So are its thresholds."""
        left_out = frozenset(() if without is None else {without})
        predictions = list(self._predictions(left_out))
        acceptance = fit_acceptance(predictions, self.features.candidates)
        picker = fit_picker(self._rows, self.features.members) if without is None else self._pickers[without]
        return Ranker(
            picker,
            self.features.candidates,
            self._candidates(left_out),
            acceptance,
            thresholds(predictions, acceptance),
            numbered_confidence(_without(self.groups, left_out)),
        )

    def _candidates(self, left_out: frozenset[int]) -> Models:
        if left_out not in self._fitted:
            self._fitted[left_out] = fit_candidates(_without(self.groups, left_out), self.features.candidates)
        return self._fitted[left_out]

    def _predictions(self, left_out: frozenset[int]) -> Iterator[Prediction]:
        for group in self.groups:
            if group.fold not in left_out and group.calibrates:
                yield predict(group, self._candidates(left_out | {group.fold}))


def _without(examples: list[Any], folds: Iterable[int]) -> list[Any]:
    """The examples of the other folds; all of them, if a few sites leave the others without a list."""
    others = [example for example in examples if example.fold not in folds]
    return others if any(example.has_list for example in others) else examples


@cache
def _taxonomy(models: Path | None) -> Taxonomy:
    return Taxonomy.load(None, models)


def _picker_rows(
    models: Path | None, layout: MemberLayout, page: LabelledPage, title: Title | None
) -> list[PickerRows]:
    features = partial(picker_rows, layout=layout)
    return list(filter(None, from_examples(features, page, title, _taxonomy(models)))) if page.names else []


def _query_groups(
    models: Path | None, features: Sequence[str], page: LabelledPage, title: Title | None, picker: Picker
) -> list[QueryGroup]:
    return from_examples(
        partial(query_group, picker=picker, features=features), page, title, _taxonomy(models)
    )
