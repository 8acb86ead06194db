"""job-1/ is a killed job of the first release. Every later release must resume it, so never change it."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from scrapy import Request
from scrapy.utils.request import fingerprint

from tests.feeds.samples import sample
from topkcrawler.crawl.jobs.requeststore import Entry, load_request
from topkcrawler.crawl.jobs.sqlitestore import SqliteStore
from topkcrawler.crawl.spider import ListSpider
from topkcrawler.exporters.ledger import Ledger, list_key


@pytest.fixture
def job(tmp_path):
    for dump in Path(__file__).with_name("job-1").glob("*.sql"):
        with closing(sqlite3.connect(tmp_path / f"{dump.stem}.sqlite")) as database:
            database.executescript(dump.read_text())
    return tmp_path


def test_its_requests_filter_and_budget_are_read(job):
    journal, spider = SqliteStore(job, "seeds"), ListSpider("seeds")
    request = load_request(journal.take(())[1], spider)
    assert (request.url, request.callback) == ("https://example.com/best-laptops", spider.parse)
    assert (request.headers["Referer"], request.meta["topk_depth"]) == (b"https://example.com/", 1)
    assert not journal.add(Entry("{}", fingerprint(Request("https://example.com/")), "example.com", 0, True))
    assert journal.spend("example.com", 9) == 2


def test_its_written_lists_are_known(job):
    ledger = Ledger(job, ["lists.csv"])
    assert [file.document.format for file in ledger.catch_up()] == ["csv"]
    assert [ledger.holds(list_key(sample(n).to_dict()), "lists.csv") for n in (1, 2)] == [True, False]
