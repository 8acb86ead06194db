"""Calibrates the ranker's confidence and thresholds, from predictions on held-out sites."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topkcrawler.lists.arrays import Array, probability
from topkcrawler.lists.losses import logistic_loss
from topkcrawler.lists.models import Model
from topkcrawler.lists.ranker import KINDS
from topkcrawler.lists.select_winner import choose
from topkcrawler.training.ranker.candidate_models import Models, QueryGroup
from topkcrawler.training.ranker.fitting import fit_network

WANTED_PRECISION = {"counted": 0.95, "uncounted": 0.9}
_PENALTY = 150
# Below one half, a list is more likely wrong than right.
_THRESHOLDS = np.arange(0.5, 0.91, 0.01).round(2)


class Prediction(NamedTuple):
    kind: str
    features: Array
    is_right: bool
    sets_threshold: bool
    """Whether it is of a whole page. Bare articles are easier, and parts of lists are not counted."""


def predict(group: QueryGroup, models: Models) -> Prediction:
    choice = choose(group.candidates, group.rows, models[group.kind](group.rows))
    return Prediction(
        group.kind,
        choice.features(),
        bool(group.grades[choice.winner]),
        group.is_whole_page and not group.is_part,
    )


def fit_acceptance(predictions: Sequence[Prediction], features: Sequence[str]) -> Model:
    """Platt scaling of the winner's log-odds. Its other features add nothing to them, and weigh zero."""
    # Two pseudo-observations, one right and one wrong, keep the fit finite where all others are right.
    log_odds = np.array([*(each.features[0] for each in predictions), 0, 0], dtype=np.float32)
    truth = np.array([*(each.is_right for each in predictions), True, False])
    network = fit_network(log_odds[:, None], logistic_loss(truth, np.ones(len(truth))), _PENALTY, prior=1)
    return Model(replace(network, weights=np.pad(network.weights, ((0, len(features)), (0, 0)))))


def numbered_confidence(groups: Sequence[QueryGroup]) -> float | None:
    """How often numbered headings are the list; None unless that is often enough to skip the ranking."""
    outcomes = [each.numbered_is_right for each in groups if each.numbered_is_right is not None]
    # Laplace's rule of succession, so that a few pages prove little.
    share = (sum(outcomes) + 1) / (len(outcomes) + 2)
    return round(share, 3) if share >= WANTED_PRECISION["counted"] else None


def thresholds(predictions: Sequence[Prediction], acceptance: Model) -> dict[str, float]:
    """For each kind of title, the lowest confidence at which the predictions have the wanted precision."""
    predictions = [each for each in predictions if each.sets_threshold] or predictions
    return {
        kind: _threshold([each for each in predictions if each.kind == kind], acceptance, kind)
        for kind in KINDS
    }


def _threshold(predictions: Sequence[Prediction], acceptance: Model, kind: str) -> float:
    rows = np.array([each.features for each in predictions]).reshape(-1, len(acceptance.network.weights))
    accepted = probability(acceptance(rows)) >= _THRESHOLDS[:, None]
    right = (accepted * np.array([each.is_right for each in predictions])).sum(axis=1)
    precise = right >= WANTED_PRECISION[kind] * accepted.sum(axis=1)
    return float(_THRESHOLDS[precise.argmax() if precise.any() else -1])
