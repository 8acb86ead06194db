"""Fits a Network with SciPy's L-BFGS."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.losses import Loss
from topkcrawler.lists.models import Network


def fit_network(
    rows: Array,
    loss: Loss,
    penalty: float,
    hidden: int = 0,
    hidden_penalty: float = 0,
    steps: int = 80,
    prior: Array | float = 0,
) -> Network:
    """The penalties pull the linear weights to `prior` and the hidden ones to zero, by squared distance."""
    random = np.random.default_rng(0)
    centre = rows.mean(axis=0)
    rows = rows - centre
    shape = (rows.shape[1], 1 + hidden)
    first, expected = random.normal(0, 0.15, shape), np.zeros(shape)
    first[:, 0] = expected[:, 0] = prior
    start = np.concatenate([first.ravel(), np.zeros(1 + hidden), random.choice([-0.3, 0.3], hidden)])
    targets = np.concatenate([expected.ravel(), np.zeros(1 + 2 * hidden)])
    of_a_feature = [penalty, *[hidden_penalty] * hidden]
    penalties = np.array([*of_a_feature * shape[0], *[0] * (1 + hidden), *[hidden_penalty] * hidden])

    def unpacked(parameters: Array) -> tuple[Array, Array, Array]:
        weights, biases, outputs = np.split(
            parameters.astype(np.float32), [first.size, first.size + shape[1]]
        )
        return weights.reshape(shape), biases, outputs

    def objective(parameters: Array) -> tuple[float, Array]:
        weights, biases, outputs = unpacked(parameters)
        units = rows @ weights + biases
        active = np.maximum(units[:, 1:], 0)
        value, of_scores, _ = loss(units[:, 0] + active @ outputs)
        of_scores = of_scores.astype(np.float32)
        of_units = np.column_stack([of_scores, np.outer(of_scores, outputs) * (active > 0)])
        gradient = np.concatenate([(of_units.T @ rows).T.ravel(), of_units.sum(axis=0), of_scores @ active])
        distance = parameters - targets
        return value + penalties @ distance**2 / 2, gradient + penalties * distance

    best = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": steps})
    weights, biases, outputs = unpacked(best.x)
    return Network(weights, biases - centre @ weights, outputs)


def scaled(network: Network, weight: float) -> Network:
    """The network whose scores are this one's times the weight."""
    linear = np.array([weight, *[1] * len(network.outputs)], dtype=np.float32)
    return Network(network.weights * linear, network.biases * linear, network.outputs * weight)


def in_order(weights: Mapping[str, float], names: Sequence[str]) -> Array:
    """The weights of a few named features, as a vector over all."""
    return np.array([weights.get(name, 0) for name in names], dtype=np.float32)
