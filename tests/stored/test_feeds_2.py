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

FEED = Path(__file__).with_name("feed-2.jsonl")


def test_the_feed_is_read_whole():
    [record], row = read_feed(FEED), json.loads(FEED.read_bytes())
    assert as_in(record.to_dict(), row) == row
    assert (record.items[0].price, record.items[0].rating) == (Price(12, "USD", "month"), Rating(4.5, 5))


@pytest.mark.parametrize("name", ["feed-2.csv", "feed-2.xlsx", "feed-2-narrow.csv"])
def test_the_same_list_gives_the_same_cells_under_the_stored_header(tmp_path, name):
    path = Path(shutil.copy(FEED.with_name(name), tmp_path))
    before = table(path)
    FeedRun(path, TOPK_TABLE="narrow" if "narrow" in name else "wide").add(*read_feed(FEED)).close()
    assert [{column: row[column] for column in before[0]} for row in table(path)] == before * 2
    assert before[0]["list_authors"] == "Jo Marsh"
