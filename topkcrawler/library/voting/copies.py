"""Finds lists that were copied from another site."""

from collections.abc import Sequence

from topkcrawler.items import TopKList
from topkcrawler.library.names.things import Thing
from topkcrawler.page import minhash

_ALIKE = 0.5
_SHARE_OF_THINGS = 0.7
# Two writers may well agree on the order of a few things. It takes this much to rule that out.
_FEWEST_THINGS = 6
_FEWEST_WORDS = 15
_ORIGINALS_TRIED = 20


def find_copies(records: Sequence[TopKList], rankings: Sequence[Sequence[Thing]]) -> dict[int, int]:
    """The place of each copy, and of its original, which is the earlier of the two in `records`.

    A copy has much the same text, by MinHash, and the same things in the same order.
    """
    places = [place for place, record in enumerate(records) if _has_enough_to_tell(record)]
    signatures = [minhash.signature(minhash.shingles(_text(records[place]))) for place in places]
    copies = {}
    for group in minhash.similar_groups(signatures, _ALIKE):
        originals: list[int] = []
        by_ranking: dict[tuple[Thing, ...], int] = {}
        for place in (places[member] for member in sorted(group)):
            ranking = tuple(rankings[place])
            edited = (other for other in originals[:_ORIGINALS_TRIED] if _agree(ranking, rankings[other]))
            original = by_ranking[ranking] if ranking in by_ranking else next(edited, None)
            if original is None:
                originals.append(place)
                by_ranking[ranking] = place
            elif records[place].site is None or records[place].site != records[original].site:
                copies[place] = original
    return copies


def _has_enough_to_tell(record: TopKList) -> bool:
    words = sum(len((item.description or "").split()) for item in record.items)
    return len(record.items) >= _FEWEST_THINGS or words >= _FEWEST_WORDS


def _text(record: TopKList) -> str:
    return " ".join(f"{item.name} {item.description or ''}" for item in record.items)


def _agree(one: Sequence[Thing], other: Sequence[Thing]) -> bool:
    """Whether they differ only by a few things that were added or left out."""
    shared = set(one) & set(other)
    return len(shared) >= _SHARE_OF_THINGS * max(len(one), len(other)) and [
        thing for thing in one if thing in shared
    ] == [thing for thing in other if thing in shared]
