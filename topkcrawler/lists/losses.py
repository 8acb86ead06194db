"""The objectives by which the models and a site's weights are fitted."""

from collections.abc import Callable

import numpy as np

from topkcrawler.lists.arrays import Array, probability

Loss = Callable[[Array], tuple[float, Array, Array]]
"""Given each row's score: the loss, and for each row its gradient and its curvature."""


def logistic_loss(truth: Array, weights: Array) -> Loss:
    def loss(scores: Array) -> tuple[float, Array, Array]:
        chances = probability(scores)
        value = weights @ (np.logaddexp(0, scores, dtype=float) - truth * scores)
        return value, weights * (chances - truth), weights * chances * (1 - chances)

    return loss


def softmax_loss(page_of_row: Array, right: Array, weights: Array) -> Loss:
    """For each page, minus the log of the chance of its right rows, else of "no list", whose score is 0."""
    has_none = np.bincount(page_of_row, right, len(weights)) == 0
    of_rows = weights[page_of_row]

    def loss(scores: Array) -> tuple[float, Array, Array]:
        each = np.exp(scores.astype(float).clip(-50, 50))
        everything = np.bincount(page_of_row, each, len(weights)) + 1
        wanted = np.bincount(page_of_row, each * right, len(weights)) + has_none
        chances = each / everything[page_of_row]
        gradient = of_rows * (chances - each * right / wanted[page_of_row])
        return weights @ np.log(everything / wanted), gradient, of_rows * chances * (1 - chances)

    return loss
