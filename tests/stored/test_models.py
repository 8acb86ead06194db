"""Models that users trained, in each format, which every later version must load. Never write them again."""

import json
from pathlib import Path

import pytest

from tests.lists.pages import NAMES, PROSE, article, names_of, numbered, sections
from topkcrawler import extract
from topkcrawler.lists.ranker import RANKER_FILE, Ranker

FOLDERS = sorted(Path(__file__).parent.glob("models-*"))


@pytest.mark.parametrize("models", FOLDERS, ids=lambda folder: folder.name)
def test_stored_models_still_find_and_refuse(models):
    counted = extract(article(sections(numbered(NAMES))), models=models)
    assert (counted.k, counted.concept, names_of(counted)) == (5, "Kettles", NAMES)
    uncounted = article(sections([*NAMES, "Conclusion"]), "The Best Kettles of 2026")
    assert names_of(extract(uncounted, models=models)) == NAMES
    assert extract(article(PROSE * 3), models=models) is None


@pytest.mark.parametrize("models", FOLDERS, ids=lambda folder: folder.name)
def test_every_feature_that_a_stored_ranker_names_is_still_computed(models):
    data, ranker = json.loads((models / RANKER_FILE).read_text()), Ranker.load(models)
    candidates = data["candidates"].get("uncounted", data["candidates"])
    assert set(candidates["weights"]) <= set(ranker.features)
    assert set(data["members"][0]["weights"]) <= set(ranker.picker.layout.features)
