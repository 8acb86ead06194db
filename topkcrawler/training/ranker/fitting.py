"""Fits a Network with SciPy's L-BFGS, and gradient-boosted trees with LightGBM."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize

from topkcrawler.errors import TopKError
from topkcrawler.lists.arrays import Array
from topkcrawler.lists.losses import Loss
from topkcrawler.lists.models import Network, Node, Trees

_SETTINGS = {
    "learning_rate": 0.2,
    "num_leaves": 15,
    "max_depth": 6,
    "min_data_in_leaf": 10,
    "min_sum_hessian_in_leaf": 0.5,
    "lambda_l2": 3,
    "feature_fraction": 0.3,
    "max_bin": 31,
    "max_delta_step": 3,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbosity": -1,
}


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


def fit_trees(rows: Array, names: Sequence[str], loss: Loss, count: int, weight: float) -> Trees:
    """Their scores are multiplied by the weight."""
    try:
        import lightgbm
    except OSError as error:
        raise TopKError(f"LightGBM cannot be loaded ({error}). On macOS, run: brew install libomp") from error

    settings = _SETTINGS | {"objective": lambda scores, _: loss(scores)[1:]}
    booster = lightgbm.train(settings, lightgbm.Dataset(rows, params={"feature_pre_filter": False}), count)
    trees = booster.dump_model()["tree_info"]
    return Trees([_node(tree["tree_structure"], names, weight) for tree in trees], names)


def _node(dumped: Mapping[str, Any], names: Sequence[str], weight: float) -> Node:
    if "leaf_value" in dumped:
        return round(float(dumped["leaf_value"] * weight), 4)
    children = (_node(dumped[side], names, weight) for side in ("left_child", "right_child"))
    # LightGBM splits zero from the rest at ±1e-35, which rounding would lose.
    threshold = round(dumped["threshold"], 5) or (1e-5 if dumped["threshold"] > 0 else -1e-5)
    return [names[dumped["split_feature"]], threshold, *children]
