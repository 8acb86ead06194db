from scrapy import Request, Spider
from scrapy.crawler import Crawler

from topkcrawler.crawl.frontier.queues import PackedQueue


def test_a_long_queue_gives_back_every_request_in_order():
    crawler = Crawler(Spider)
    crawler.spider = Spider("any")
    queue = PackedQueue(crawler)
    requests = [
        Request(
            f"https://a.example/{n}", print if n % 7 == 0 else crawler.spider.parse, meta={"n": n}, priority=5
        )
        for n in range(300)
    ]
    for request in requests:
        queue.push(request)
    popped = list(iter(queue.pop, None))
    assert [(r.url, r.callback, r.meta, r.priority) for r in popped] == [
        (r.url, r.callback, r.meta, r.priority) for r in requests
    ]
    assert popped[-1] is not requests[-1]
