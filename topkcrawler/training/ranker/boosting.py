"""Fits gradient-boosted trees with LightGBM."""

from collections.abc import Mapping, Sequence
from typing import Any

from topkcrawler.errors import TopKError
from topkcrawler.lists.arrays import Array
from topkcrawler.lists.losses import Loss
from topkcrawler.lists.models import Node, Trees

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
