"""Keeps NumPy's matrix products on one thread.

The ranker's matrices are small. More threads gain nothing on them, and then spin while they wait for more
work, which nearly doubles a page's CPU time.
"""

import threading
from contextlib import ContextDecorator, ExitStack
from functools import cached_property

import numpy  # noqa: F401 (the controller finds only libraries that are loaded)
from threadpoolctl import ThreadpoolController


class _OneThread(ContextDecorator):
    """The limit is the whole process's, so it is lifted when the last of Python's threads has left."""

    def __init__(self) -> None:
        self._lock, self._users, self._limit = threading.Lock(), 0, ExitStack()

    @cached_property
    def _blas(self) -> ThreadpoolController:
        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(self._blas.limit(limits=1))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


one_thread = _OneThread()
