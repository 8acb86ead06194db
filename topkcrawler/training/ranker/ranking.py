"""Fits the models that score a page's candidates against each other and against "no list here"."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.copies import Head
from topkcrawler.lists.candidates.numbered import numbered_headings
from topkcrawler.lists.candidates.picker import Picker
from topkcrawler.lists.features.candidates import FEATURES, candidate_features
from topkcrawler.lists.losses import Loss, softmax_loss
from topkcrawler.lists.models import Model, Network
from topkcrawler.lists.ranker import KINDS
from topkcrawler.training.ranker.examples import OTHER_K, REAL, UNNUMBERED, Example
from topkcrawler.training.ranker.networks import fit_network, in_order

_WEIGHT_OF_A_CHANGED_PAGE = 0.25
_CHANGED = (OTHER_K, UNNUMBERED)
_PAGES_OF_A_SITE = 4
_PENALTY = 5
# Of the copies of a list on its page, the one to learn has clean names and the most text under its items.
_COPY_PREFERENCE = in_order({"text_covered": 1.0, "heading": 0.3}, FEATURES)
_AS_GOOD_A_COPY = 0.3
# A candidate this far below its page's best after a short first fit has no bearing on the weights.
_HOPELESS = 9

# Where the weights start, and what the penalty pulls them to. A thousand pages show too few sidebars or
# columns of prices in the lead for their weights to be learned from zero.
_PRIORS = {
    "figure": -3, "duplicates": -2, "label": -1, "in_aside": -1.5, "in_margin": -1, "in_questions": -1.5,
    "in_control": -1, "in_contents": -1, "jumps": -1, "stock_heading_above": -1.5, "stock_heading": -2,
    "question": -1, "numbers_skip": -1, "numbering_goes_on": -1.5, "has_k_items": 2, "numbered_to_k": 1.5,
    "naming_cell": 1, "nested_list_item": -1, "declared_item": 1, "p_score": 1, "page_is_forum": -1.5,
    "page_is_offer": -1, "shop_phrases": -0.5, "meets_open_k": 1, "odd_one_in": -1,
    "any_stock_heading": -3, "stray_end": -1.5, "odd_section": -0.5, "written_about": 1,
    "verdict_below": 1, "any_sponsored": -2, "under_concept_header": 1.5, "beside_concept_header": -1.5,
}  # fmt: skip

Models = Mapping[str, Model]
"""For `counted` and for `uncounted` titles."""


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
    """Empty unless it is a trial."""
    is_part: bool
    numbered_is_right: bool | None
    """Whether its `numbered_headings` are its list; None unless it is a trial that has them."""

    @property
    def has_list(self) -> bool:
        return bool(self.grades.any())

    @property
    def is_trial(self) -> bool:
        """Whether it is a page as a crawl would meet it, from which the confidence is learned."""
        return bool(self.candidates)


def query_group(example: Example, picker: Picker) -> QueryGroup:
    batch = picker.pick(example.groups, example.title, example.answer.taxonomy)
    is_trial = example.form == REAL and example.passes_gate
    numbered = numbered_headings(example.answer.outline, example.title) if is_trial else None
    return QueryGroup(
        example.page.site,
        example.fold,
        example.form,
        example.title.kind,
        candidate_features(batch),
        batch.each(example.answer.grade),
        [Heads(candidate.heads) for candidate in batch.candidates] if is_trial else [],
        example.page.kind == "partial",
        None if numbered is None else example.answer.grade(numbered) > 0,
    )


def fit_candidates(groups: Sequence[QueryGroup]) -> Models:
    """One fit to all pages gives the weights from which the fit for each kind of title starts."""
    tables, wanted = zip(*map(_labelled_rows, groups), strict=True)
    rows, right = np.vstack(tables), np.concatenate(wanted)
    page = np.repeat(np.arange(len(groups)), [len(each) for each in wanted])
    weights = _weights(groups)

    def loss(chosen: Array) -> Loss:
        return softmax_loss(page[chosen], right[chosen], weights)

    prior = in_order(_PRIORS, [*FEATURES, "changed"])
    scores = fit_network(rows, loss(np.ones_like(right)), 1, steps=20, prior=prior)(rows)
    highest = np.zeros(len(groups))
    np.maximum.at(highest, page, scores)
    kept = right | (scores > highest[page] - _HOPELESS)
    shared = fit_network(rows[kept], loss(kept), _PENALTY, prior=prior)
    models = {}
    for kind in KINDS:
        own = kept & np.array([each.kind == kind for each in groups])[page]
        network = (
            fit_network(rows[own], loss(own), _PENALTY, prior=shared.weights[:, 0]) if own.any() else shared
        )
        models[kind] = Model(Network(network.weights[: len(FEATURES)], network.biases, network.outputs))
    return models


def _weights(groups: Sequence[QueryGroup]) -> Array:
    """A site's pages are much alike, so many of them weigh less each."""
    pages = Counter(each.site for each in groups if each.form == REAL)
    # A changed page whose list is no candidate would teach that it has none.
    return np.array(
        [
            (1 if each.form == REAL else _WEIGHT_OF_A_CHANGED_PAGE)
            * (_PAGES_OF_A_SITE / max(pages[each.site], _PAGES_OF_A_SITE)) ** 0.5
            * (each.has_list or each.form not in _CHANGED)
            for each in groups
        ]
    )


def _labelled_rows(group: QueryGroup) -> tuple[Array, Array]:
    right = group.grades > 0
    merit = group.grades + group.rows @ _COPY_PREFERENCE
    best = right & (merit >= (merit * right).max() - _AS_GOOD_A_COPY)
    # The other copies are neither wanted nor wrong.
    kept = best | ~right
    # Changed pages hold a list more often than real ones. A last column, dropped afterwards, takes that up.
    changed = np.full((kept.sum(), 1), 3.0 * (group.form in _CHANGED))
    return np.hstack([group.rows[kept], changed], dtype=np.float32), best[kept]
