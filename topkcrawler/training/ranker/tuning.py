"""Fine-tunes a ranker on labelled pages, with the penalty chosen by cross-validation over their sites."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.candidates.numbered import numbered_headings
from topkcrawler.lists.losses import softmax_loss
from topkcrawler.lists.models import Model
from topkcrawler.lists.ranker import Ranker
from topkcrawler.lists.site_weights import DecidedPage, SiteWeights, fit_site_weights
from topkcrawler.training.labelled_pages import FOLDS, LabelledPage, fold_of
from topkcrawler.training.ranker.acceptance import WANTED_PRECISION
from topkcrawler.training.ranker.grading import Grader

_PENALTIES = (300, 100, 30, 10)
# A change must lower the loss of the left-out sites by this many standard errors.
_LEAST_EVIDENCE = 2
# The starting ranker's trust in numbered headings counts as this many pages.
_PRIOR_PAGES = 100


class TuningExample(NamedTuple):
    site: str
    page: DecidedPage
    numbered_is_right: bool | None
    """None unless the page has `numbered_headings`."""


def tuning_example(
    ranker: Ranker, labelled: LabelledPage, title: Title, taxonomy: Taxonomy
) -> TuningExample | None:
    """None for a part of a list, and where the labelled list is no candidate."""
    page = labelled.read()
    grader = Grader(page, labelled.names, title, taxonomy)
    outline = grader.outline
    found = ranker.pick(outline, title, taxonomy)
    right = np.array([grader.grade(candidate) > 0 for candidate in found.candidates])
    if found.features is None or labelled.kind == "partial" or (labelled.names and not right.any()):
        return None
    numbered = numbered_headings(outline, title)
    decided = DecidedPage(found.features, ranker.candidates[found.kind](found.features), right)
    return TuningExample(labelled.site, decided, None if numbered is None else grader.grade(numbered) > 0)


def tuned(ranker: Ranker, examples: Sequence[TuningExample]) -> Ranker:
    """The ranker itself, where no change helps on the sites that it was not fitted to."""
    if ranker.numbered_confidence is not None:
        outcomes = [each.numbered_is_right for each in examples if each.numbered_is_right is not None]
        right = sum(outcomes) + ranker.numbered_confidence * _PRIOR_PAGES
        if right < WANTED_PRECISION["counted"] * (len(outcomes) + _PRIOR_PAGES):
            ranker = replace(ranker, numbered_confidence=None)
    penalty = _best_penalty(examples)
    change = penalty and fit_site_weights([each.page for each in examples], penalty)
    if not change:
        return ranker
    return replace(
        ranker, candidates={kind: _changed(model, change) for kind, model in ranker.candidates.items()}
    )


def _best_penalty(examples: Sequence[TuningExample]) -> float | None:
    """By cross-validation over the sites. A site's pages are alike, so each site is one observation."""
    sites = sorted({each.site for each in examples})
    gains = {}
    for penalty in _PENALTIES if len(sites) > 1 else ():
        changes = [
            fit_site_weights([each.page for each in examples if fold_of(each.site) != fold], penalty)
            for fold in range(FOLDS)
        ]
        of_sites = dict.fromkeys(sites, 0.0)
        for site, page, _ in examples:
            of_sites[site] += _loss(page, None) - _loss(page, changes[fold_of(site)])
        gain = np.array(list(of_sites.values()))
        gains[penalty] = gain.mean() - _LEAST_EVIDENCE * gain.std(ddof=1) / np.sqrt(len(gain))
    return max((penalty for penalty, gain in gains.items() if gain > 0), key=gains.__getitem__, default=None)


def _loss(page: DecidedPage, change: SiteWeights | None) -> float:
    loss = softmax_loss(np.zeros(len(page.rows), dtype=int), page.right, np.ones(1))
    return loss(page.scores + (change(page.rows) if change else 0))[0]


def _changed(model: Model, change: SiteWeights) -> Model:
    weights, biases = model.network.weights.copy(), model.network.biases.copy()
    weights[:, 0] += change.weights
    biases[0] += change.bias
    return replace(model, network=replace(model.network, weights=weights, biases=biases))
