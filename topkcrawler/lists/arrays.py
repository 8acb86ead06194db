"""What the features and the models share of NumPy."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import ContextDecorator, ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Array = NDArray[Any]


def probability(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))


@dataclass(frozen=True, eq=False)
class NamedRow(Mapping[str, float]):
    """A row's values by the names of their columns."""

    columns: Mapping[str, int]
    row: Array

    def __getitem__(self, name: str) -> float:
        return float(self.row[self.columns[name]])

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)


class _OneThread(ContextDecorator):
    """Keeps matrix products on one thread. On small matrices, more threads only spin, which doubles CPU time.

    The limit is the whole process's, so it is lifted when the last of Python's threads has left.
    """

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
