"""A site's own weights: what a few decided pages teach the ranker about that site's other pages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.losses import softmax_loss

_PENALTY = 5
_STEPS = 30
# A feature that hardly varies on the decided pages must not be blown up by its standardisation.
_LEAST_DEVIATION = 0.3
# The constant feature. It is large, so that "this site's pages have lists" is learned before any detail.
_CONSTANT = 3.0


class DecidedPage(NamedTuple):
    """The candidates of a page on which a judge has decided. It holds no tree, and can be pickled."""

    rows: Array
    """Each candidate's features."""
    scores: Array
    """Each candidate's score by the ranker alone."""
    right: Array
    """Whether each is the decided list. None is, where the page has no list."""


class SiteWeights(NamedTuple):
    """Added to the scores of the ranker whose features they were fitted to."""

    weights: Array
    bias: float

    def __call__(self, rows: Array) -> Array:
        scores: Array = rows @ self.weights + self.bias
        return scores


def fit_site_weights(pages: Sequence[DecidedPage], penalty: float = _PENALTY) -> SiteWeights | None:
    """The smallest change that bears out the decisions; None without any.

    The loss is the ranker's own, so a decision that agrees with the ranker moves it little.
    """
    from scipy.optimize import minimize

    if not pages:
        return None
    rows, scores, right = map(np.concatenate, zip(*pages, strict=True))
    page_of_row = np.repeat(np.arange(len(pages)), [len(page.rows) for page in pages])
    loss = softmax_loss(page_of_row, right, np.ones(len(pages)))
    centre, deviation = rows.mean(axis=0), rows.std(axis=0).clip(_LEAST_DEVIATION)
    standard = np.column_stack([(rows - centre) / deviation, np.full(len(rows), _CONSTANT)])

    def objective(change: Array) -> tuple[float, Array]:
        value, gradient, _ = loss(scores + standard @ change)
        return value + penalty * float(change @ change) / 2, gradient @ standard + penalty * change

    start = np.zeros(standard.shape[1])
    change = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x
    weights = change[:-1] / deviation
    return SiteWeights(weights, float(_CONSTANT * change[-1] - centre @ weights))
