"""The wide picker: every grouping of a page's blocks, each also without the blocks that are no items."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from topkcrawler.lists.batch import Batch
from topkcrawler.lists.candidate import MAX_ITEMS, Candidate
from topkcrawler.lists.field import Field
from topkcrawler.lists.groups import NARROWINGS, RULES, Group
from topkcrawler.lists.reading import Column, Reading
from topkcrawler.page.blocks import Block

# These bound the work on huge pages. A usual page has about a third of the groups.
_MOST_GROUPS = 120
_MOST_MEMBERS = 12 * MAX_ITEMS


class Groups:
    """The distinct groups of a page, with the names of the rules that proposed each."""

    def __init__(self, page: Reading, k: int | None, partial: bool = False) -> None:
        self.page, self.k = page, k
        self.shortest = 2 if partial else max(min(k, 3), int(min(k, 30) * 0.4)) if k else 3
        self.rules: dict[tuple[Block, ...], list[str]] = {}
        for rule in RULES:
            for group in rule(page.outline):
                self._add(group, rule.__name__)
        for narrow in NARROWINGS:
            self._keep_widest()
            for blocks in list(self.rules):
                for part in narrow(blocks, page.outline) if len(blocks) > self.shortest else ():
                    if len(part) < len(blocks):
                        self._add(part, narrow.__name__)
        self._keep_widest()

    def _add(self, group: Group, rule: str) -> None:
        if len(group) >= self.shortest:
            # One block past the limit is enough to refuse the list, should it win.
            rules = self.rules.setdefault(tuple(group[: MAX_ITEMS + 1]), [])
            if rule not in rules:
                rules.append(rule)

    def _keep_widest(self) -> None:
        if len(self.rules) > _MOST_GROUPS or sum(map(len, self.rules)) > _MOST_MEMBERS:
            widest = sorted(self.rules, key=self._promise, reverse=True)[:_MOST_GROUPS]
            totals = accumulate(map(len, widest))
            self.rules = {
                blocks: self.rules[blocks]
                for blocks, total in zip(widest, totals, strict=True)
                if total <= _MOST_MEMBERS
            }

    def _promise(self, blocks: Sequence[Block]) -> tuple[bool, bool, int]:
        return len(blocks) == self.k, blocks[0].level > 0, blocks[-1].index - blocks[0].index

    def batch(self) -> Batch:
        return Batch(list(self.rules), self.page)

    def field(self, members: Batch, odds: Column) -> Field:
        """The candidates, given the log-odds that each member of `batch()` is an item."""
        proposed = {blocks: list(rules) for blocks, rules in self.rules.items()}
        all_odds = odds.tolist()
        for blocks, first in zip(self.rules, members.firsts.tolist(), strict=True):
            for rule, places in _selections(all_odds[first : first + len(blocks)], self.k):
                if self.shortest <= len(places) < len(blocks):
                    rules = proposed.setdefault(tuple([blocks[place] for place in places]), [])
                    if rule not in rules:
                        rules.append(rule)
        candidates = [Candidate(self.page.outline, blocks, rules) for blocks, rules in proposed.items()]
        return Field(candidates, members, odds, self.k)


def _selections(odds: Sequence[float], k: int | None) -> Iterator[tuple[str, Sequence[int]]]:
    """Ways of keeping only some of a group's members, as their places in it."""
    places = range(len(odds))
    if min(odds) < 1:
        for rule, least in (("possible_items", -1), ("likely_items", 0), ("sure_items", 1)):
            yield rule, [place for place in places if odds[place] > least]
        yield "best_stretch", _best_stretch(odds)
    if k and k < len(odds):
        yield "k_likeliest", sorted(sorted(places, key=odds.__getitem__, reverse=True)[:k])
        sums = [0.0, *accumulate(odds)]
        start = max(range(len(odds) - k + 1), key=lambda start: sums[start + k] - sums[start])
        yield "k_in_a_row", range(start, start + k)


def _best_stretch(odds: Sequence[float]) -> range:
    """The unbroken run of members whose odds have the highest sum."""
    best, stretch, start, total = 0.0, range(0), 0, 0.0
    for place, own in enumerate(odds):
        if total <= 0:
            start, total = place, 0.0
        total += own
        if total > best:
            best, stretch = total, range(start, place + 1)
    return stretch
