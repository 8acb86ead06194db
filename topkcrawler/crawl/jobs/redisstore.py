"""The requests of a crawl that several workers share through Redis.

The connection, the duplicate filter and the names of the keys are scrapy-redis's, with its settings. Its
queue is not used: it forgets a request when a worker takes it, and unpickles what it reads.
"""

import json
import logging
import re
import secrets
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

from redis import RedisError
from scrapy.settings import BaseSettings
from scrapy_redis import defaults
from scrapy_redis.connection import get_redis
from scrapy_redis.dupefilter import RFPDupeFilter

from topkcrawler.crawl.jobs.requeststore import Entry, Progress, StoreError
from topkcrawler.errors import InputError

logger = logging.getLogger(__name__)

VERSION = 1
_PLAIN_URL = re.compile(r"rediss?://(?:[^/?#]*@)?[^/?#@]*(?:/\d*)?(?:\?[^@]*)?|unix://.+")


class RedisStore:
    """A RequestStore. A worker that misses its checkpoints is taken for dead, and its requests go back."""

    def __init__(self, url: str, settings: BaseSettings, spider: str) -> None:
        self.state: dict[str, Any] = {}
        self._timeout = _timeout(settings)
        self._server = _connect(url, settings)
        self._worker = secrets.token_hex(8)
        seen = settings.get("SCHEDULER_DUPEFILTER_KEY", defaults.SCHEDULER_DUPEFILTER_KEY)
        self._seen = RFPDupeFilter(self._server, seen % {"spider": spider})
        self._prefix = settings.get("SCHEDULER_QUEUE_KEY", defaults.SCHEDULER_QUEUE_KEY) % {"spider": spider}
        script = resources.files(__package__).joinpath("redisstore.lua").read_text(encoding="utf-8")
        self._script = self._server.register_script(script)
        if settings.getbool("SCHEDULER_FLUSH_ON_START"):
            self._flush()
        version, self._size, self._begun = self._run("join", version=VERSION)
        self._joined = time.monotonic()
        if version > VERSION:
            raise StoreError(f"The crawl in {self._name} is from a later topkcrawler. Upgrade to join it.")
        if self._size:
            logger.info("Joining the crawl in %s: %s requests are left.", self._name, f"{self._size:,}")
        elif self._begun:
            logger.warning(
                "The crawl in %s has fetched all that it found, so only new seeds are crawled. To crawl from "
                "the start, give the first worker -s SCHEDULER_FLUSH_ON_START=True.",
                self._name,
            )

    def add(self, entry: Entry) -> bool:
        lines = f"{entry.priority}\n{entry.paced:d}\n{entry.server}\n{entry.payload}"
        added = bool(self._run("add", fingerprint=(entry.fingerprint or b"").hex(), entry=lines))
        self._size += added
        return added

    def take(self, busy: Collection[str]) -> tuple[int, str] | None:
        taken = self._run("take", busy=list(busy))
        return (int(taken[0]), taken[1].decode(errors="replace")) if taken else None

    def spend(self, site: str, budget: int) -> int:
        return int(self._run("spend", site=site, budget=budget))

    def checkpoint(self, progress: Progress) -> None:
        returned, self._size, self._begun = self._run(
            "checkpoint",
            done=_tickets(progress.done),
            postponed=_tickets(progress.postponed),
            held=_tickets(progress.held),
            refundable=progress.refundable,
            paced={server: round(seconds * 1000) for server, seconds in progress.paced.items()},
        )
        if returned:
            logger.warning("A worker has gone silent. Its %d requests are back in the queue.", returned)

    def unfinished(self) -> bool:
        """A worker without seeds waits a while for one that has some."""
        if not self._begun and time.monotonic() - self._joined > self._timeout:
            raise StoreError(f"No worker has put seeds into {self._name}. Give some with -a seeds=.")
        return bool(self._size) or not self._begun

    def is_new_feed(self, path: Path) -> bool:
        return bool(self._run("new_feed", path=path.as_uri()))

    def __len__(self) -> int:
        return int(self._size)

    def close(self) -> None:
        try:
            self._run("leave")
        finally:
            self._server.close()

    def _run(self, operation: str, **arguments: object) -> Any:
        with self._translating_errors():
            return self._script(
                [self._seen.key, self._prefix],
                [operation, self._worker, self._timeout, json.dumps(arguments)],
            )

    def _flush(self) -> None:
        with self._translating_errors():
            self._seen.clear()
            for key in self._server.scan_iter(re.sub(r"[][*?\\]", r"\\\g<0>", self._prefix) + ":*", 1000):
                self._server.unlink(key)

    @property
    def _name(self) -> str:
        """The server, without its password."""
        given = self._server.connection_pool.connection_kwargs
        place = given.get("path") or f"{given.get('host', 'localhost')}:{given.get('port', 6379)}"
        return f"Redis at {place}/{given.get('db', 0)}"

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except RedisError as error:
            raise StoreError(
                f"Cannot use {self._name}: {str(error).rstrip('.')}. "
                "Check the server and TOPK_REDIS_URL, and run again."
            ) from None


def _connect(url: str, settings: BaseSettings) -> Any:
    # Neither the URL nor the client's complaint is repeated: a password with a "/" is misread as the host.
    wrong = InputError(
        "TOPK_REDIS_URL is no Redis address. Write it as redis://[:PASSWORD@]HOST[:PORT][/DATABASE], "
        "with any / ? # of the password percent-encoded."
    )
    if not _PLAIN_URL.fullmatch(url):
        raise wrong
    parameters = {**defaults.REDIS_PARAMS, **settings.getdict("REDIS_PARAMS")}
    try:
        server = get_redis(**parameters, url=url)
        server.connection_pool.make_connection()
    except (ValueError, TypeError):
        raise wrong from None
    return server


def _timeout(settings: BaseSettings) -> float:
    try:
        if 1 <= (seconds := settings.getfloat("TOPK_WORKER_TIMEOUT")) < float("inf"):
            return seconds
    except ValueError:
        pass
    raise InputError(f"TOPK_WORKER_TIMEOUT is {settings['TOPK_WORKER_TIMEOUT']!r}. Give seconds, 1 or more.")


def _tickets(tickets: Collection[int]) -> list[str]:
    return [f"{ticket:015d}" for ticket in tickets]
