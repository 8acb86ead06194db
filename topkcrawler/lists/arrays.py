"""The type of the NumPy arrays that features and models pass round."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
