import lightgbm
import numpy as np
import pytest

from topkcrawler.lists.losses import logistic_loss
from topkcrawler.lists.models import Trees
from topkcrawler.training.ranker.fitting import fit_trees


def test_a_row_scores_the_sum_of_its_leaves():
    trees = Trees([["b", 0.5, -1.0, ["a", 2.0, 1.0, 3.0]], 0.25], ["a", "b"])
    rows = np.array([[9, 0.5], [2, 1], [3, 1]], dtype=np.float32)
    assert trees(rows).tolist() == [-0.75, 1.25, 3.25]


def test_stored_trees_score_as_lightgbm_does(monkeypatch):
    boosters, train = [], lightgbm.train
    monkeypatch.setattr(lightgbm, "train", lambda *args: boosters.append(train(*args)) or boosters[0])
    rows = np.random.default_rng(0).integers(-2, 3, (400, 6)).astype(np.float32)
    truth = (rows[:, 0] > 0) | (rows[:, 1] == 0)
    trees = fit_trees(rows, list("abcdef"), logistic_loss(truth, np.ones(400)), 30, 1)
    assert trees(rows) == pytest.approx(boosters[0].predict(rows), abs=0.01)
    assert ((trees(rows) > 0) == truth).mean() > 0.8
