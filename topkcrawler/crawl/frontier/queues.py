"""The scheduler's queues: one that is fair to all servers, and one that keeps a long frontier small."""

import pickle
from collections import Counter, deque
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.pqueues import DownloaderAwarePriorityQueue
from scrapy.utils.request import request_from_dict

# Delayed requests would fill the downloader, where better links cannot overtake them.
_WAITING_PER_DELAYED_SERVER = 2
_NOTABLE_DELAY = 0.25

_UNPACKED = 100


def busy_servers(crawler: Crawler) -> set[str]:
    """The download slots that have all the requests that they can use for now."""
    downloader = crawler.engine.downloader
    busy = set()
    for key, active in Counter(map(downloader.get_slot_key, downloader.active)).items():
        slot = downloader.slots.get(key)
        room = slot.concurrency if slot else downloader.domain_concurrency
        if slot and slot.delay > _NOTABLE_DELAY:
            room = min(room, len(slot.transferring) + _WAITING_PER_DELAYED_SERVER)
        if active >= room:
            busy.add(key)
    return busy


class FairQueue(DownloaderAwarePriorityQueue):
    """Servers take turns, each with its best request, and a busy one is passed over.

    Scrapy's own queue hands a slow server every free place in the downloader once the others have no request
    waiting, and looks at every server for each request.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turns = deque(self.pqueues)
        self._size = super().__len__()

    def push(self, request: Request) -> None:
        key = self.crawler.engine.downloader.get_slot_key(request)
        if key not in self.pqueues:
            self._turns.append(key)
        super().push(request)
        self._size += 1

    def pop(self) -> Request | None:
        busy = busy_servers(self.crawler) if self._turns else set()
        for _ in range(len(self._turns)):
            key = self._turns.popleft()
            request = None if key in busy else self.pqueues[key].pop()
            if self.pqueues[key]:
                self._turns.append(key)
            else:
                self.pqueues.pop(key).close()
            if request is not None:
                self._size -= 1
                return request
        return None

    def __len__(self) -> int:
        return self._size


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
