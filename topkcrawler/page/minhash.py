"""MinHash: short signatures of sets, which estimate how alike two sets are and find alike ones quickly.

A signature is the same in every process and on every machine.
"""

import hashlib
import zlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from topkcrawler.page.text import words

Signature = NDArray[np.uint32]

SIGNATURE_LENGTH = 128

_EMPTY = np.iinfo(np.uint32).max
_MEMBERS_AT_ONCE = 4096
_MULTIPLIERS, _OFFSETS = np.frombuffer(
    hashlib.shake_128(b"minhash").digest(2 * 8 * SIGNATURE_LENGTH), dtype="<u8"
).reshape(2, SIGNATURE_LENGTH)


def shingles(text: str, size: int = 4) -> set[str]:
    """Every run of `size` words, in lower case. A shorter text is one shingle, and one without words none."""
    found = words(text)
    starts = range(max(len(found) - size + 1, 1)) if found else ()
    return {" ".join(found[start : start + size]) for start in starts}


def signature(members: Iterable[str]) -> Signature:
    """The signature of a set of strings, such as `shingles(text)`."""
    hashes = (zlib.crc32(member.encode("utf-8", "replace")) for member in members)
    return signature_of_numbers(np.fromiter(hashes, dtype=np.uint64))


def signature_of_numbers(members: NDArray[np.integer]) -> Signature:
    """The signature of a set of numbers."""
    least = np.full(SIGNATURE_LENGTH, _EMPTY, dtype=np.uint64)
    for start in range(0, len(members), _MEMBERS_AT_ONCE):
        mixed = _mixed(members[start : start + _MEMBERS_AT_ONCE].astype(np.uint64))
        hashes = (mixed[:, None] * _MULTIPLIERS + _OFFSETS) >> np.uint64(32)
        np.minimum(least, hashes.min(axis=0), out=least)
    return least.astype(np.uint32)


def _mixed(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    # Multiply-shift hashing alone is biased on evenly spaced numbers, such as row numbers.
    for multiplier in _MULTIPLIERS[:2]:
        numbers = numbers * (multiplier | np.uint64(1))
        numbers ^= numbers >> np.uint64(29)
    return numbers


def similarity(first: Signature, second: Signature) -> float:
    """An estimate of the two sets' Jaccard coefficient, within about 0.05. An empty set is like no other."""
    return float(np.count_nonzero((first == second) & (first != _EMPTY))) / SIGNATURE_LENGTH


def buckets(signatures: Sequence[Signature], threshold: float) -> Iterator[list[int]]:
    """Locality-sensitive hashing: groups of indexes whose signatures agree on one whole band.

    Two sets at least `threshold` alike share a group 99 times in 100, or more often.
    """
    filled = [(index, values) for index, values in enumerate(signatures) if values[0] != _EMPTY]
    rows = _band_rows(threshold)
    for start in range(0, SIGNATURE_LENGTH - rows + 1, rows):
        groups: dict[bytes, list[int]] = {}
        for index, values in filled:
            groups.setdefault(values[start : start + rows].tobytes(), []).append(index)
        yield from (group for group in groups.values() if len(group) > 1)


def _band_rows(threshold: float) -> int:
    def missed(rows: int) -> float:
        return float((1 - threshold**rows) ** (SIGNATURE_LENGTH // rows))

    return max((rows for rows in range(1, SIGNATURE_LENGTH + 1) if missed(rows) <= 0.01), default=1)


def similar_groups(signatures: Sequence[Signature], threshold: float) -> list[list[int]]:
    """Groups of two or more indexes, each joined to the rest by a chain of sets at least `threshold` alike.

    The time is linear, because a bucket's members are compared with its first and with their neighbour only.
    """
    parents = list(range(len(signatures)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    for bucket in buckets(signatures, threshold):
        for place, index in enumerate(bucket[1:]):
            for other in (bucket[0], bucket[place]):
                if (
                    root(index) != root(other)
                    and similarity(signatures[index], signatures[other]) >= threshold
                ):
                    parents[root(index)] = root(other)
    groups: dict[int, list[int]] = {}
    for index in range(len(signatures)):
        groups.setdefault(root(index), []).append(index)
    return [group for group in groups.values() if len(group) > 1]
