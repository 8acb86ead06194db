import pytest

from topkcrawler.titles.classifier import TitleClassifier


@pytest.fixture(scope="session")
def classifier():
    return TitleClassifier.load()
