"""Fits a Network by full-batch gradient descent (Adam)."""

from collections.abc import Callable

import numpy as np

from topkcrawler.lists.arrays import Array, probability
from topkcrawler.lists.network import Network

Loss = Callable[[Array], Array]
"""Given each row's score, the slope of the loss along it."""


def logistic_loss(truth: Array, weights: Array) -> Loss:
    return lambda scores: weights * (probability(scores) - truth)


def softmax_loss(page_of_row: Array, right: Array, weights: Array) -> Loss:
    """For each page, minus the log of the chance of its right rows, else of "no list", whose score is 0."""
    has_none = np.bincount(page_of_row, right, len(weights)) == 0

    def slopes(scores: Array) -> Array:
        each = np.exp(scores.astype(float).clip(-50, 50))
        everything = np.bincount(page_of_row, each, len(weights)) + 1
        wanted = np.bincount(page_of_row, each * right, len(weights)) + has_none
        result: Array = (
            weights[page_of_row] * each * (1 / everything[page_of_row] - right / wanted[page_of_row])
        )
        return result

    return slopes


def fit(
    rows: Array,
    loss: Loss,
    penalty: float,
    hidden: int = 0,
    hidden_penalty: float = 0,
    steps: int = 150,
    seed: int = 0,
    prior: Array | float = 0,
) -> Network:
    """The penalties pull the linear weights to `prior` and the hidden ones to zero, by squared distance."""
    random = np.random.default_rng(seed)
    centre = rows.mean(axis=0)
    rows = rows - centre
    weights = random.normal(0, 0.15, (rows.shape[1], 1 + hidden)).astype(np.float32)
    expected = np.zeros_like(weights)
    weights[:, 0] = expected[:, 0] = prior
    biases, outputs = (
        np.zeros(1 + hidden, np.float32),
        random.choice(np.array([-0.1, 0.1], np.float32), hidden),
    )
    penalties = np.array([penalty, *[hidden_penalty] * hidden], np.float32)
    parts = (weights, biases, outputs)
    momentum, scale = [np.zeros_like(part) for part in parts], [np.zeros_like(part) for part in parts]
    for step in range(1, steps + 1):
        units = rows @ weights + biases
        active = np.maximum(units[:, 1:], 0)
        slope = loss(units[:, 0] + active @ outputs).astype(np.float32)
        back = np.column_stack([slope, np.outer(slope, outputs) * (active > 0)])
        slopes = (
            rows.T @ back + penalties * (weights - expected),
            back.sum(axis=0),
            slope @ active + hidden_penalty * outputs,
        )
        rate = (0.04 if hidden else 0.15) * min(1, 2 * (1 - step / steps) + 0.02)
        for part, own, mean, square in zip(parts, slopes, momentum, scale, strict=True):
            mean += 0.1 * (own - mean)
            square += 0.01 * (own**2 - square)
            part -= rate * (mean / (1 - 0.9**step)) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
    return Network(weights, biases - centre @ weights, outputs)


def averaged(networks: list[Network]) -> Network:
    """One network whose score is the mean of theirs."""
    linear = np.mean([each.weights[:, :1] for each in networks], axis=0)
    bias = np.mean([each.biases[:1] for each in networks], axis=0)
    return Network(
        np.hstack([linear, *(each.weights[:, 1:] for each in networks)]),
        np.hstack([bias, *(each.biases[1:] for each in networks)]),
        np.hstack([each.outputs for each in networks]) / len(networks),
    )
