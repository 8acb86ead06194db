"""A memory queue that keeps a long frontier small."""

import pickle
from collections import deque
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.request import request_from_dict

_UNPACKED = 100


class PackedQueue:
    """First in, first out. Past its first requests it holds bytes, which take far less room than objects."""

    def __init__(self, crawler: Crawler) -> None:
        self._spider = crawler.spider
        self._entries: deque[Request | bytes] = deque()

    @classmethod
    def from_crawler(cls, crawler: Crawler, key: str = "") -> Self:
        return cls(crawler)

    def push(self, request: Request) -> None:
        self._entries.append(request if len(self._entries) < _UNPACKED else self._packed(request))

    def _packed(self, request: Request) -> Request | bytes:
        try:
            return pickle.dumps(request.to_dict(spider=self._spider))
        except (ValueError, TypeError, AttributeError, pickle.PicklingError):
            # Its callback is no method of the spider, or its meta is no plain value.
            return request

    def pop(self) -> Request | None:
        entry = self._entries.popleft() if self._entries else None
        if isinstance(entry, bytes):
            return request_from_dict(pickle.loads(entry), spider=self._spider)
        return entry

    def close(self) -> None:
        self._entries.clear()

    def __len__(self) -> int:
        return len(self._entries)
