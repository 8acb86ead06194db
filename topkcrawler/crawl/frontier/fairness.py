"""A scheduler queue under which one slow or huge site does not starve the others."""

from collections import Counter, deque
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.pqueues import DownloaderAwarePriorityQueue

# Delayed requests would fill the downloader, where better links cannot overtake them.
_WAITING_PER_DELAYED_SERVER = 2
_NOTABLE_DELAY = 0.25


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
