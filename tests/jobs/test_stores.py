"""The journal and the Redis store, each without a crawl."""

import sqlite3
import time

import pytest
import redis
from scrapy import FormRequest, Request, Spider
from scrapy.settings import Settings

from tests.jobs.harness import free_port, wait_until
from topkcrawler.crawl.jobs.redisstore import RedisStore
from topkcrawler.crawl.jobs.requeststore import Entry, Progress, StoreError, dump_request, load_request
from topkcrawler.crawl.jobs.sqlitestore import SqliteStore
from topkcrawler.errors import InputError


def entry(name, server="a", priority=0, paced=False):
    return Entry(name, name.encode(), server, priority, paced)


def progress(done=(), postponed=(), held=(), refundable=None, paced=None):
    return Progress(done, postponed, held, refundable or {}, paced or {})


def drain(store, busy=()):
    return [payload for _, payload in iter(lambda: store.take(busy), None)]


def worker(url, timeout=60, **settings):
    return RedisStore(url, Settings({"TOPK_WORKER_TIMEOUT": timeout, **settings}), "seeds")


@pytest.fixture(params=["journal", "redis"])
def open_store(request, tmp_path):
    if request.param == "journal":
        return lambda: SqliteStore(tmp_path / "job", "seeds")
    url = request.getfixturevalue("redis_url")
    return lambda: worker(url)


def test_servers_take_turns_each_with_its_best_and_then_its_oldest(open_store):
    store = open_store()
    for new in [
        *(entry(f"a{n}") for n in range(11)),
        entry("best", priority=5),
        entry("b", "b"),
        entry("c", "c"),
    ]:
        assert store.add(new)
    assert drain(store, busy={"c"}) == ["best", "b", *(f"a{n}" for n in range(11))]
    assert drain(store) == ["c"]


def test_the_next_run_gets_what_was_held_or_postponed_and_knows_what_was_seen(open_store):
    store = open_store()
    for name in ("done", "postponed", "held", "waiting"):
        store.add(entry(name))
    done, postponed, held = (store.take(())[0] for _ in range(3))
    store.checkpoint(progress([done], [postponed], [held]))
    assert len(store) == 2
    store.close()
    store = open_store()
    assert not store.add(entry("done"))
    assert store.add(entry("done")._replace(fingerprint=None))
    assert drain(store) == ["postponed", "held", "waiting", "done"]


def test_a_budget_lasts_and_pages_in_flight_are_not_paid_twice(open_store):
    store = open_store()
    assert [store.spend("site", 3) for _ in range(4)] == [1, 2, 3, 0]
    store.checkpoint(progress(refundable={"site": 1}))
    store.close()
    store = open_store()
    assert [store.spend("site", 3), store.spend("site", 3), store.spend("other", 3)] == [3, 0, 1]


def test_a_journal_is_refused_to_a_second_crawl_another_spider_and_an_older_release(tmp_path):
    first = SqliteStore(tmp_path, "seeds")
    first.state["page"] = (1, b"x")
    first.checkpoint(progress())
    with pytest.raises(StoreError, match="Another crawl"):
        SqliteStore(tmp_path, "seeds")
    first.close()
    with pytest.raises(StoreError, match="of the spider seeds"):
        SqliteStore(tmp_path, "other")
    second = SqliteStore(tmp_path, "seeds")
    assert second.state == {"page": (1, b"x")}
    second.close()
    sqlite3.connect(tmp_path / "requests.sqlite").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(StoreError, match="later topkcrawler"):
        SqliteStore(tmp_path, "seeds")


def test_a_silent_workers_requests_go_back_and_its_late_word_is_not_taken(redis_url):
    silent, other = worker(redis_url, timeout=1), worker(redis_url)
    silent.add(entry("page"))
    ticket, _ = silent.take(())

    def returned():
        other.checkpoint(progress())
        assert other.unfinished()
        return other.take(())

    assert wait_until(returned, 30) == (ticket, "page")
    silent.checkpoint(progress(done=[ticket]))
    assert silent.unfinished()
    other.checkpoint(progress(done=[ticket]))
    assert not other.unfinished()


def test_a_paced_server_is_asked_by_one_worker_at_a_time(redis_url):
    first, second = worker(redis_url), worker(redis_url)
    for new in (entry("a1", paced=True), entry("a2", paced=True), entry("b", "b", paced=True)):
        first.add(new)
    ticket, _ = first.take(())
    first.checkpoint(progress(held=[ticket], paced={"a": 60}))
    time.sleep(2.1)
    assert drain(second) == ["b"]
    assert drain(first) == ["a2"]


def test_a_request_whose_reply_was_lost_goes_back(redis_url):
    store = worker(redis_url)
    store.add(entry("page"))
    store.take(())
    store.checkpoint(progress())
    assert drain(store) == ["page"]


def test_flushing_forgets_this_crawl_alone(redis_url):
    worker(redis_url).add(entry("page"))
    with redis.Redis.from_url(redis_url) as client:
        client.set("seeds:mine", 1)
        store = worker(redis_url, SCHEDULER_FLUSH_ON_START=True)
        assert client.exists("seeds:mine")
    assert drain(store) == []
    assert store.add(entry("page"))


@pytest.mark.parametrize(
    "url", ["127.0.0.1:{port}", "redis://:top/secret@127.0.0.1:{port}", "redis://:secret@127.0.0.1:{port}"]
)
def test_a_bad_address_is_told_without_its_password(url):
    with pytest.raises((InputError, StoreError), match="TOPK_REDIS_URL") as caught:
        worker(url.format(port=free_port()))
    assert "secret" not in str(caught.value)


def test_a_request_comes_back_as_it_was():
    spider = Spider("any")
    meta = {"pair": (1, b"\xff"), "$": {2: {"set"}}, "half": "\ud83d", "none": None}
    request = FormRequest("https://example.com/é", formdata={"a": "b"}, callback=spider.parse, meta=meta)
    copy = load_request(dump_request(request, spider), spider)
    assert copy.to_dict(spider=spider) == request.to_dict(spider=spider)
    with pytest.raises(ValueError, match="cannot be stored"):
        dump_request(Request("https://example.com/", meta={"thing": object()}), spider)


@pytest.mark.parametrize("payload", ["\x80\x04K\x01.", "[]", '{"url": "data:,", "_class": "builtins.dict"}'])
def test_only_requests_are_read_from_a_store(payload):
    with pytest.raises(ValueError):
        load_request(payload, Spider("any"))
