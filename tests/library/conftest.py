import pytest

from topkcrawler.library.store import Library


@pytest.fixture
def library(tmp_path):
    with Library.open(tmp_path / "lists.db") as opened:
        yield opened


@pytest.fixture(autouse=True)
def no_search_service(monkeypatch):
    for name in ("TOPK_BRAVE_KEY", "TOPK_BRAVE_URL", "TOPK_SEARXNG_URL"):
        monkeypatch.delenv(name, raising=False)
