"""Fits the models that score a page's candidates against each other and against "no list here"."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.copies import Head
from topkcrawler.lists.candidates.numbered import numbered_headings
from topkcrawler.lists.candidates.picker import Picker
from topkcrawler.lists.features.registry import candidate_features
from topkcrawler.lists.losses import softmax_loss
from topkcrawler.lists.models import Model, Network
from topkcrawler.lists.ranker import KINDS
from topkcrawler.lists.ranking import UNPROMISED, kind_of
from topkcrawler.training.ranker.augmentation import OTHER_K, REAL, UNNUMBERED, UNTITLED, Example
from topkcrawler.training.ranker.families import FAMILIES
from topkcrawler.training.ranker.fitting import fit_network, in_order

_WEIGHT_OF_A_CHANGED_PAGE = 0.2
_WEIGHTS = {REAL: 1, UNTITLED: 0.5}
_CHANGED = (OTHER_K, UNNUMBERED)
_PAGES_OF_A_SITE = 4
_PENALTY = 4
_PENALTY_OF_A_KIND = 6
# Of the copies of a list on its page, the one to learn has clean names and the most text under its items.
_COPY_PREFERENCE = {"text_covered": 1.0, "heading": 0.3}
_COPY_TOLERANCE = 0.3
# A candidate this far below its page's best after a short first fit has no bearing on the weights.
_PRUNING_MARGIN = 9

# Where the weights start, and what the penalty pulls them to. A thousand pages show too few sidebars or
# columns of prices in the lead for their weights to be learned from zero.
_PRIORS = {
    "figure": -3, "duplicates": -2, "label": -1, "in_aside": -1.5, "in_margin": -1, "in_questions": -1.5,
    "in_control": -1, "in_contents": -1, "jumps": -1, "stock_heading_above": -1.5, "stock_heading": -2,
    "question": -1, "numbers_skip": -1, "numbering_goes_on": -1.5, "has_k_items": 2, "numbered_to_k": 1.5,
    "naming_cell": 1, "nested_list_item": -1, "declared_item": 1, "p_score": 1, "page_is_forum": -1.5,
    "page_is_offer": -1, "shop_phrases": -0.5, "meets_open_k": 1, "odd_one_in": -1,
    "any_stock_heading": -3, "stray_end": -1.5, "odd_section": -0.5, "written_about": 1,
    "verdict_below": 1, "any_sponsored": -3, "under_concept_header": 1.5, "beside_concept_header": -1.5,
    "title_asks_for_one_answer": -2, "calendar_for_one_answer": -3, "ranking_table": 2, "all_set_apart": 1,
    "title_names_another_table": -2, "ranking_named_by_title": 2.5,
    "joins_unlike_tables": -2, "joins_unlike_rankings": -4, "length_stated": 1, "recurring_lead": -2,
}  # fmt: skip

Models = Mapping[str, Model]
"""By the kind of title."""


class Heads(NamedTuple):
    heads: Sequence[Head]


class QueryGroup(NamedTuple):
    """An example's candidates, with their features and grades."""

    site: str
    fold: int
    form: str
    kind: str
    """That of the title as it was read."""
    rows: Array
    grades: Array
    candidates: Sequence[Heads]
    """Empty unless it `calibrates`."""
    is_part: bool
    is_whole_page: bool
    numbered_is_right: bool | None
    """Whether its `numbered_headings` are its list; None unless it `calibrates` and has them."""

    @property
    def has_list(self) -> bool:
        return bool(self.grades.any())

    @property
    def calibrates(self) -> bool:
        """Whether it is a page as a crawl would meet it, from which the confidence is learned."""
        return bool(self.candidates)


def query_group(example: Example, picker: Picker, features: Sequence[str]) -> QueryGroup:
    batch = picker.pick(example.groups, example.title, example.grader.taxonomy)
    calibrates = example.form == REAL and example.title.promises_list
    numbered = numbered_headings(example.grader.outline, example.title) if calibrates else None
    return QueryGroup(
        example.page.site,
        example.fold,
        example.form,
        kind_of(example.title),
        candidate_features(batch, features),
        batch.each(example.grader.grade),
        [Heads(candidate.heads) for candidate in batch.candidates] if calibrates else [],
        example.page.kind == "partial",
        example.is_whole_page,
        None if numbered is None else example.grader.grade(numbered) > 0,
    )


def fit_candidates(groups: Sequence[QueryGroup], features: Sequence[str]) -> Models:
    """One fit to all pages that pass the gate gives the weights from which each kind's own fit starts."""
    tables, wanted = zip(*(_labelled_rows(group, features) for group in groups), strict=True)
    rows, right = np.vstack(tables), np.concatenate(wanted)
    page = np.repeat(np.arange(len(groups)), [len(each) for each in wanted])
    weights, kinds = _weights(groups), np.array([each.kind for each in groups])[page]

    # A title that promises nothing says nothing more by its form, and the untitled examples have none.
    of_title = np.isin([*features, "changed"], FAMILIES["title"].candidates.split())
    rows[np.ix_(kinds == UNPROMISED, of_title)] = 0

    def fit(chosen: Array, penalty: float, prior: Array, steps: int = 60) -> Network:
        loss = softmax_loss(page[chosen], right[chosen], weights)
        return fit_network(rows[chosen], loss, penalty, steps=steps, prior=prior)

    prior = in_order(_PRIORS, [*features, "changed"])
    promised = kinds != UNPROMISED if (kinds != UNPROMISED).any() else np.ones_like(right)
    scores = fit(promised, 1, prior, steps=20)(rows)
    highest = np.zeros(len(groups))
    np.maximum.at(highest, page, scores)
    kept = right | (scores > highest[page] - _PRUNING_MARGIN)
    shared = fit(kept & promised, _PENALTY, prior)
    models = {}
    for kind in (*KINDS, UNPROMISED):
        own = kept & (kinds == kind)
        start = shared.weights[:, 0] * ~(of_title & (kind == UNPROMISED))
        network = fit(own, _PENALTY_OF_A_KIND, start, steps=30) if own.any() else shared
        models[kind] = Model(Network(network.weights[: len(features)], network.biases, network.outputs))
    return models


def _weights(groups: Sequence[QueryGroup]) -> Array:
    """A site's pages are much alike, so many of them weigh less each."""
    pages = Counter(each.site for each in groups if each.form == REAL)
    # A changed page whose list is no candidate would teach that it has none.
    return np.array(
        [
            _WEIGHTS.get(each.form, _WEIGHT_OF_A_CHANGED_PAGE)
            * (_PAGES_OF_A_SITE / max(pages[each.site], _PAGES_OF_A_SITE)) ** 0.5
            * (each.has_list or each.form not in _CHANGED)
            for each in groups
        ]
    )


def _labelled_rows(group: QueryGroup, features: Sequence[str]) -> tuple[Array, Array]:
    right = group.grades > 0
    preference = group.grades + group.rows @ in_order(_COPY_PREFERENCE, features)
    best = right & (preference >= (preference * right).max() - _COPY_TOLERANCE)
    # The other copies are neither wanted nor wrong.
    kept = best | ~right
    # Changed pages hold a list more often than real ones. A last column, dropped afterwards, takes that up.
    changed = np.full((kept.sum(), 1), 3.0 * (group.form in _CHANGED))
    return np.hstack([group.rows[kept], changed], dtype=np.float32), best[kept]
