"""Learns how far to trust a winner, from winners on sites that their model has not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topkcrawler.lists.arrays import Array, probability
from topkcrawler.lists.choice import ACCEPTANCE_FEATURES, choose
from topkcrawler.lists.losses import logistic_loss
from topkcrawler.lists.models import Model
from topkcrawler.lists.ranker import KINDS
from topkcrawler.training.ranker.networks import fit_network, in_order
from topkcrawler.training.ranker.ranking import Models, QueryGroup

WANTED_PRECISION = {"counted": 0.95, "uncounted": 0.9}
# The winner's lead says nearly all. With a lighter penalty, its other features only add noise.
_PENALTY = 150
_THRESHOLDS = np.arange(0.4, 0.91, 0.01).round(2)


class Guess(NamedTuple):
    kind: str
    features: Array
    is_right: bool
    is_part: bool


def guess_of(group: QueryGroup, models: Models) -> Guess:
    choice = choose(group.candidates, group.rows, models[group.kind](group.rows))
    return Guess(group.kind, choice.features(), bool(group.grades[choice.winner]), group.is_part)


def fit_acceptance(guesses: Sequence[Guess]) -> Model:
    # Two imagined toss-ups, one right and one wrong, keep the fit finite where every guess is right.
    rows = np.vstack([*(each.features for each in guesses), np.zeros((2, len(ACCEPTANCE_FEATURES)))])
    truth = np.array([*(each.is_right for each in guesses), True, False])
    prior = in_order({"log_odds": 1}, ACCEPTANCE_FEATURES)
    return Model(fit_network(rows, logistic_loss(truth, np.ones(len(truth))), _PENALTY, prior=prior))


def numbered_confidence(groups: Sequence[QueryGroup]) -> float | None:
    """How often numbered headings are the list; None unless that is often enough to skip the ranking."""
    outcomes = [each.numbered_is_right for each in groups if each.numbered_is_right is not None]
    # Laplace's rule of succession, so that a few pages prove little.
    share = (sum(outcomes) + 1) / (len(outcomes) + 2)
    return round(share, 3) if share >= WANTED_PRECISION["counted"] else None


def thresholds(guesses: Sequence[Guess], acceptance: Model) -> dict[str, float]:
    """For each kind of title, the lowest confidence at which the guesses have the wanted precision."""
    return {
        kind: _threshold(
            [each for each in guesses if each.kind == kind and not each.is_part], acceptance, kind
        )
        for kind in KINDS
    }


def _threshold(guesses: Sequence[Guess], acceptance: Model, kind: str) -> float:
    rows = np.array([each.features for each in guesses]).reshape(-1, len(ACCEPTANCE_FEATURES))
    accepted = probability(acceptance(rows)) >= _THRESHOLDS[:, None]
    right = (accepted * np.array([each.is_right for each in guesses])).sum(axis=1)
    precise = right >= WANTED_PRECISION[kind] * accepted.sum(axis=1)
    return float(_THRESHOLDS[precise.argmax() if precise.any() else -1])
