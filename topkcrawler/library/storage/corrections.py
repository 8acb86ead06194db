"""Applies a decision on one copy of a page to the list's other versions.

The library has only their records, not their pages. So what the decision changed in one record is changed in
the others, and a correction never shows as a change of the page.
"""

import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, dropwhile

from topkcrawler.items import ListItem, TopKList
from topkcrawler.page.text import words

_WORDS_IN_A_KEY = 12


def line_key(text: str) -> int:
    """Equal for a line at any rank. Libraries store these keys, so they must never change."""
    all_words = words(text)
    named = list(dropwhile(str.isdecimal, all_words)) or all_words
    return zlib.crc32(" ".join(named[:_WORDS_IN_A_KEY]).encode(errors="replace"))


def keys_of(items: Iterable[ListItem]) -> set[int]:
    """The keys by which items are known again: those of their lines and of their names."""
    return {line_key(text) for item in items for text in (item.heading, item.name) if text}


@dataclass(frozen=True, slots=True)
class Correction:
    """One copy of a page, as it was read before and after a decision. None stands for "no list"."""

    before: TopKList | None
    after: TopKList | None
    lines: Collection[int]
    """The keys of all the lines of that copy."""

    def apply(self, record: TopKList, lines: Collection[int] | None, is_later: bool) -> TopKList | None:
        """Another version, corrected. `lines` are the keys of its own page's lines, where they are known.

        A later version that lacks what the decision added is misread again. The list then stays as decided.
        """
        misread = self.before.items if self.before else []
        # The second release stored no lines. An item that has left the page was not rejected.
        rejected = set(self.lines) or keys_of(misread)
        if self.after is None:
            is_rejected = 2 * sum(not rejected.isdisjoint(keys_of([item])) for item in record.items)
            return None if is_rejected >= len(record.items) else record
        decided = _Items(self.after.items, misread)
        pairs = [(item, decided.find(item)) for item in record.items]
        kept = [
            replace(item, name=twin.name) if twin else item
            for item, twin in pairs
            if twin or rejected.isdisjoint(keys_of([item]))
        ]
        shared = [twin for _, twin in pairs if twin]
        added = _without(self.after.items, filter(None, map(decided.find, misread)))
        if lines is not None:
            missed = [item for item in _without(added, shared) if not keys_of([item]).isdisjoint(lines)]
        else:
            # A version that has any of the added items was not misread in this way.
            missed = added if len(_without(added, shared)) == len(added) else []
        is_other_list = len(kept) < len(pairs) or len(added) == len(self.after.items)
        is_replaced = not shared and is_other_list and (missed or lines is None)
        if is_later and (missed or is_replaced):
            return self.after
        if is_replaced:
            items, columns, ordering = self.after.items, self.after.columns, self.after.ordering
            return replace(record, items=items, columns=columns, ordering=ordering)
        return self._ranked(record, kept, missed) if kept else None

    def _ranked(self, record: TopKList, kept: list[ListItem], missed: list[ListItem]) -> TopKList:
        assert self.after is not None
        ordering, is_numbered = record.ordering, record.ordering != "unnumbered"
        if self.before and ordering == self.before.ordering and _is_reversal(self.before, self.after):
            ordering, ranks = self.after.ordering, [item.rank for item in kept]
            kept = [replace(item, rank=rank) for item, rank in zip(kept[::-1], ranks, strict=True)]
        has_gaps = record.items[-1].rank > len(record.items)
        is_complete = record.complete
        if is_numbered and (has_gaps or not (self.before and _was_renumbered(self.before, self.after))):
            # The page's own numbers stay. Missed items fill the gaps in them, or follow at their own ranks.
            taken = {item.rank for item in kept}
            gaps = [rank for rank in range(1, max(taken)) if rank not in taken]
            placed = [replace(item, rank=rank) for item, rank in zip(missed, gaps, strict=False)]
            placed += [item for item in missed[len(gaps) :] if item.rank > max(taken)]
            items = sorted([*kept, *placed], key=lambda item: item.rank)
            # Nothing counts as having entered after a version that may have had it.
            is_complete &= len(placed) == len(missed)
        else:
            for item in missed:
                kept.insert(item.rank - 1, item)
            items = [replace(item, rank=rank) for rank, item in zip(count(1), kept)]
        columns = [
            column
            for column in dict.fromkeys([*record.columns, *self.after.columns])
            if any(column.name in item.attributes for item in items)
        ]
        return replace(record, items=items, columns=columns, ordering=ordering, complete=is_complete)


class _Items:
    """Finds the items of one record in another, by their lines or else by their names."""

    def __init__(self, items: Sequence[ListItem], misread: Sequence[ListItem] = ()) -> None:
        # Lines such as "12 Monkeys" and "5 Monkeys" share a key.
        self._exact = {(item.heading, item.name): item for item in items}
        self._by_line = {line_key(item.heading or item.name): item for item in items}
        self._by_name = {item.name: item for item in items}
        for item in misread:
            if twin := self.find(item):
                self._by_name.setdefault(item.name, twin)

    def find(self, item: ListItem) -> ListItem | None:
        return (
            self._exact.get((item.heading, item.name))
            or self._by_line.get(line_key(item.heading or item.name))
            or self._by_name.get(item.name)
        )


def _without(items: Iterable[ListItem], others: Iterable[ListItem]) -> list[ListItem]:
    unwanted = set(map(id, others))
    return [item for item in items if id(item) not in unwanted]


def _shared_ranks(before: TopKList, after: TopKList) -> list[tuple[int, int]]:
    decided = _Items(after.items)
    return [(item.rank, twin.rank) for item in before.items if (twin := decided.find(item))]


def _is_reversal(before: TopKList, after: TopKList) -> bool:
    ranks = [rank for _, rank in _shared_ranks(before, after)]
    return before.ordering != after.ordering and len(ranks) > 1 and ranks[0] > ranks[-1]


def _was_renumbered(before: TopKList, after: TopKList) -> bool:
    """Whether the decision changed the ranks of items that it kept."""
    return any(was != now for was, now in _shared_ranks(before, after))
