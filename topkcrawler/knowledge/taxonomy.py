"""What is an instance of what."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self


class Taxonomy:
    @classmethod
    def load(cls, extra: Path | None = None, models: Path | None = None) -> Self:
        return cls()

    def longest_instance(self, concept: str | None, words: Sequence[str]) -> int:
        return 0

    def conceptualise(self, values: Iterable[str]) -> str | None:
        return None
