"""The form of the ranker's models: a network and boosted trees, whose scores are added."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.models.network import Network
from topkcrawler.lists.models.trees import Trees


@dataclass(frozen=True)
class Model:
    network: Network
    trees: Trees | None = None

    def __call__(self, rows: Array) -> Array:
        scores = self.network(rows)
        return scores + self.trees(rows) if self.trees else scores

    def to_json(self, names: Sequence[str]) -> dict[str, Any]:
        return self.network.to_json(names) | ({"trees": self.trees.roots} if self.trees else {})

    @classmethod
    def from_json(cls, data: Mapping[str, Any], names: Sequence[str]) -> Self:
        return cls(Network.from_json(data, names), Trees(data["trees"], names) if "trees" in data else None)
