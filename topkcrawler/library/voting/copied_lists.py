"""Finds lists that were copied from another site."""

from collections.abc import Callable, Hashable, Sequence
from itertools import islice

from topkcrawler.items import TopKList
from topkcrawler.page import minhash

_ALIKE = 0.5
_SHARE_OF_THINGS = 0.7
# Two writers may well agree on the order of a few things. Shorter lists are never taken for copies.
_FEWEST_THINGS = 6
_FEWEST_WORDS = 15
_ORIGINALS_TRIED = 20


class SimilarLists:
    """Groups lists that have much the same text, by MinHash. It keeps each list's signature by its id."""

    def __init__(self) -> None:
        self._signatures: dict[str, minhash.Signature | None] = {}

    def groups(self, records: Sequence[TopKList]) -> list[list[TopKList]]:
        """Each in the order of `records`."""
        signed = [(record, found) for record in records if (found := self._signature(record)) is not None]
        groups = minhash.similar_groups([signature for _, signature in signed], _ALIKE)
        return [[signed[member][0] for member in sorted(group)] for group in groups]

    def _signature(self, record: TopKList) -> minhash.Signature | None:
        if record.id not in self._signatures:
            is_long = _is_long_enough(record)
            self._signatures[record.id] = (
                minhash.signature(minhash.shingles(_text(record))) if is_long else None
            )
        return self._signatures[record.id]


def copies_among(group: Sequence[TopKList], thing_of: Callable[[str], Hashable]) -> dict[str, TopKList]:
    """By each copy's id, its original: an earlier list of another site, with its things in the same order."""
    copies = {}
    originals: dict[tuple[Hashable, ...], TopKList] = {}
    for record in group:
        ranking = tuple(thing_of(item.name) for item in record.items)
        edited = (
            other
            for theirs, other in islice(originals.items(), _ORIGINALS_TRIED)
            if _have_same_order(ranking, theirs)
        )
        if (original := originals.get(ranking) or next(edited, None)) is None:
            originals[ranking] = record
        elif record.site is None or record.site != original.site:
            copies[record.id] = original
    return copies


def _is_long_enough(record: TopKList) -> bool:
    words = sum(len((item.description or "").split()) for item in record.items)
    return len(record.items) >= _FEWEST_THINGS or words >= _FEWEST_WORDS


def _text(record: TopKList) -> str:
    return " ".join(f"{item.name} {item.description or ''}" for item in record.items)


def _have_same_order(one: Sequence[Hashable], other: Sequence[Hashable]) -> bool:
    """Whether they differ only by a few things that were added or left out."""
    shared = set(one) & set(other)
    return len(shared) >= _SHARE_OF_THINGS * max(len(one), len(other)) and [
        thing for thing in one if thing in shared
    ] == [thing for thing in other if thing in shared]
