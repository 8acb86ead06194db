from threadpoolctl import threadpool_info, threadpool_limits

from tests.lists.pages import NAMES, article, sections
from topkcrawler import extract
from topkcrawler.lists.models import Model


def fewest_threads():
    return min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")


def test_the_ranker_runs_on_one_thread_and_gives_the_callers_back(monkeypatch):
    seen, score = set(), Model.__call__
    monkeypatch.setattr(Model, "__call__", lambda *args: seen.add(fewest_threads()) or score(*args))
    with threadpool_limits(2, "blas"):
        assert extract(article(sections(NAMES)))
        assert (seen, fewest_threads()) == ({1}, 2)
