"""Models that users trained, in each format, which every later version must load. Never write them again."""

from pathlib import Path

import pytest

from tests.lists.pages import NAMES, PROSE, article, names_of, numbered, sections
from topkcrawler import extract

FOLDERS = sorted(Path(__file__).parent.glob("models-*"))


@pytest.mark.parametrize("models", FOLDERS, ids=lambda folder: folder.name)
def test_stored_models_still_find_and_refuse(models):
    counted = extract(article(sections(numbered(NAMES))), models=models)
    assert (counted.k, counted.concept, names_of(counted)) == (5, "Kettles", NAMES)
    uncounted = article(sections([*NAMES, "Conclusion"]), "The Best Kettles of 2026")
    assert names_of(extract(uncounted, models=models)) == NAMES
    assert extract(article(PROSE * 3), models=models) is None
