"""Feeds with the record's later fields, which every later version must read and add to.

Never write them again.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.feeds.samples import FeedRun
from tests.feeds.test_feeds import table
from tests.stored.test_stored import as_in
from topkcrawler.items import Price, Rating
from topkcrawler.library.records import read_feed

HERE = Path(__file__).parent
PRICES = {"feed-2": Price(12, "USD", "month"), "feed-3": Price(12, "USD", "month", "user", True, True)}


@pytest.mark.parametrize("name", PRICES)
def test_the_feed_is_read_whole(name):
    feed = HERE / f"{name}.jsonl"
    [record], row = read_feed(feed), json.loads(feed.read_bytes())
    assert as_in(record.to_dict(), row) == row
    assert (record.items[0].price, record.items[0].rating) == (PRICES[name], Rating(4.5, 5))


@pytest.mark.parametrize("ending", [".csv", ".xlsx", "-narrow.csv"])
@pytest.mark.parametrize("name", PRICES)
def test_the_same_list_gives_the_same_cells_under_the_stored_header(tmp_path, name, ending):
    path, records = Path(shutil.copy(HERE / f"{name}{ending}", tmp_path)), read_feed(HERE / f"{name}.jsonl")
    before = table(path)
    FeedRun(path, TOPK_TABLE="narrow" if "narrow" in ending else "wide").add(*records).close()
    assert [{column: row[column] for column in before[0]} for row in table(path)] == before * 2
    assert before[0]["list_authors"] == "Jo Marsh"
