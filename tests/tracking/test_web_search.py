from scrapy.settings import Settings

from tests.server import Server, list_page
from topkcrawler.tracking.web_search import JudgedResult, extract_results


def test_a_result_from_the_open_web_cannot_lead_to_this_machine(tmp_path):
    settings = Settings({"TOPK_BRAVE_KEY": "unused"})
    with Server({"/": list_page()}) as local:
        found = extract_results(
            [JudgedResult(local.url(), "Top 5 Laptops", True)], tmp_path / "lists.db", settings
        )
    assert local.hits == found.records == []
    assert "private or local" in found.pages[0].reason
