"""The crawls that the web app runs while its pages wait."""

import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

_JOBS_REMEMBERED = 20


@dataclass(frozen=True, slots=True)
class Job:
    query: str
    details: Any
    """What its page shows while it runs."""
    future: Future[Any]


class Jobs:
    """They stay in memory only, since Brave's replies may not be stored."""

    def __init__(self) -> None:
        self._jobs: dict[tuple[str, str], Job] = {}
        self._lock = threading.Lock()
        # One crawl at a time, or two together would exceed the rate limit for a site.
        self._crawls = ThreadPoolExecutor(1)

    def start(self, kind: str, query: str, work: Callable[[], object], details: object = None) -> str:
        """Start the work, and return the job's key."""
        key = secrets.token_urlsafe(8)
        with self._lock:
            self._jobs[kind, key] = Job(query, details, self._crawls.submit(work))
            if len(self._jobs) > _JOBS_REMEMBERED:
                del self._jobs[next(iter(self._jobs))]
        return key

    def get(self, kind: str, key: str) -> Job | None:
        return self._jobs.get((kind, key))
