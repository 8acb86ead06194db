"""Lists over several pages: whether a list goes on, which page comes next, and whether it is whole.

Nothing is fetched here. `Series.walk` names the addresses, and its caller hands in the pages.
"""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import NamedTuple

from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.multipage.parts import Part, counts_on, starts_over
from topkcrawler.lists.ranking import Ranking, is_weak_title
from topkcrawler.page.document import Page
from topkcrawler.page.pagination import Link, page_key
from topkcrawler.page.tree import Element

MAX_PAGES = 100

_FORWARD, _BACK = 1, -1
# Authors miscount. A list with less than this share of k lacks a part; one that has led to other pages of
# its article is given less benefit of the doubt.
_LEAST_SHARE = 0.6
_LEAST_SHARE_OF_A_SERIES = 0.85
_MOST_FAILURES = 3
# Pages that only share a title may be a forum's or a shop's. So at this many, and then at each doubling,
# they are ranked to see whether a list is growing. A title with a k earns more patience.
_FIRST_CHECK = {"uncounted": 4, "counted": 8}
_LEAST_CONFIDENCE_TO_GO_ON = 0.05

Rank = Callable[[Sequence[Page], bool], Ranking]
"""Ranks the candidates of these pages; if the flag is set, as a part of a list, without regard to k."""


class SeriesResult(NamedTuple):
    ranking: Ranking
    complete: bool


class Series:
    """The pages of one list, gathered outward from the one by which it was entered."""

    def __init__(self, page: Page, rank: Rank, alone: Ranking | None = None) -> None:
        self._rank = rank
        self._alone = alone or rank([page], False)
        self._title = title = self._alone.found.title
        self._entry = Part(page, title)
        self._parts = deque([self._entry])
        self._keys = {page_key(page.url)} if page.url else set()
        self._failed: set[str] = set()
        self._ended: set[int] = set()
        """The directions in which the last page has been seen."""
        self._has_gap = False
        self._followed_sure_link = False
        self._next_check = _FIRST_CHECK[title.kind]
        self._length_at_check = 0
        self.hit_limit = False

    @property
    def pages(self) -> list[Page]:
        return [part.page for part in self._parts]

    @property
    def _looks_whole(self) -> bool:
        best = self._alone.best
        return best is not None and self._reaches_k(best.candidate) and not _starts_late(best.candidate)

    @property
    def may_go_on(self) -> bool:
        """Whether another page is worth asking for."""
        best, whole = self._alone.best, self._looks_whole
        numbered = best is not None and best.candidate.numbering.ordering != "unnumbered"
        if (whole and numbered) or (best is None and is_weak_title(self._title)):
            return False
        links = self._entry.links(_FORWARD) + self._entry.links(_BACK)
        if any(link.sure for link in links):
            return True
        return bool(links) and not whole and bool(self._title.k or numbered or self._entry.counters)

    def walk(self) -> Generator[str, Page | None, None]:
        """Yields each address to fetch, and takes the page, or None if it could not be had."""
        for direction in (_FORWARD, _BACK):
            while link := self._next_link(direction):
                if len(self._parts) == MAX_PAGES:
                    self.hit_limit = True
                    return
                self._followed_sure_link |= link.sure
                page = yield link.url
                if page is None:
                    self._failed.add(page_key(link.url))
                elif not self._join(Part(page, self._title), link, direction):
                    self._ended.add(direction)

    def _end(self, direction: int) -> Part:
        return self._parts[-1 if direction == _FORWARD else 0]

    def _open_links(self, direction: int) -> list[Link]:
        if direction in self._ended:
            return []
        return [
            link for link in self._end(direction).links(direction) if page_key(link.url) not in self._keys
        ]

    def _next_link(self, direction: int) -> Link | None:
        if len(self._failed) >= _MOST_FAILURES:
            return None
        links = self._open_links(direction)
        # Where a page of this article has failed, a pager may lead past it; the next article does not.
        links = [link for link in links if link.sure] or links
        return next((link for link in links if page_key(link.url) not in self._failed), None)

    def _join(self, part: Part, link: Link, direction: int) -> bool:
        """Add the page if it belongs to the list. False ends the walk in that direction."""
        keys = {page_key(url) for url in (link.url, part.page.url) if url}
        if keys & self._keys or any(part.fingerprint == known.fingerprint for known in self._parts):
            return False
        before, after = (self._end(direction), part)[::direction]
        proven = counts_on(before, after)
        if not (proven or (link.sure and link.numbered)):
            if starts_over(before, after) and not link.numbered:
                return False
            if not (part.repeats_title or (link.sure and not any(part.page.titles))):
                return False
        self._has_gap |= any(
            other.sure and page_key(other.url) in self._failed for other in self._open_links(direction)
        )
        self._keys |= keys
        (self._parts.append if direction == _FORWARD else self._parts.appendleft)(part)
        return proven or self._is_growing()

    def _is_growing(self) -> bool:
        if len(self._parts) < self._next_check:
            return True
        ranking = self._rank(self.pages, True)
        # A few items of a long list need not convince the ranker yet.
        hopeful = not self._length_at_check and ranking.confidence >= _LEAST_CONFIDENCE_TO_GO_ON
        length = len(ranking.scored[0].candidate) if ranking.best or hopeful else 0
        before, self._length_at_check = self._length_at_check, length
        self._next_check = 2 * len(self._parts)
        return self._length_at_check > before

    def alone(self) -> SeriesResult:
        """The list of the page that was entered, as if it had no links."""
        return SeriesResult(self._alone, self._is_whole(self._alone, cut_off=False))

    def as_part(self) -> Ranking:
        """The page that was entered, ranked without regard to k."""
        return self._rank([self._entry.page], True)

    def conclude(self) -> SeriesResult:
        """The list on the pages in hand. Without a walk, that is what the one page holds."""
        if (len(self._parts) == 1 and self._looks_whole) or not self.may_go_on:
            return self.alone()
        cut_off = self._has_gap or any(link.sure for d in (_FORWARD, _BACK) for link in self._open_links(d))
        if len(self._parts) > 1 and (joined := self._joined(cut_off)):
            return joined
        if len(self._parts) > 1 and not cut_off:
            return self.alone()
        ranking = self._ranked([self._entry.page], self._alone, cut_off)
        return SeriesResult(ranking, self._is_whole(ranking, cut_off))

    def _joined(self, cut_off: bool) -> SeriesResult | None:
        """The list over all the pages, unless the page that was entered does better alone."""
        pages = self.pages
        ranking = self._ranked(pages, self._rank(pages, False), cut_off)
        if ranking.best is None and self._has_gap:
            ranking = self._across_gap(ranking)
        if ranking.best is None:
            # Font sizes may yet decide a close call, and a second opinion needs all of a doubtful list.
            is_open = ranking.close_call or (
                ranking.doubtful and len(_roots(ranking.scored[0].candidate)) > 1
            )
            return SeriesResult(ranking, not cut_off) if is_open and not self._alone.best else None
        candidate = ranking.best.candidate
        roots = _roots(candidate)
        if own := self._alone.best and self._alone.best.candidate:
            k = self._title.k
            further_from_k = k and not self._title.open_ended and abs(len(candidate) - k) > abs(len(own) - k)
            if len(roots) == 1 or (further_from_k and not _starts_late(own) and not cut_off):
                return None
        # What follows the last item, such as an error page or more comments, is no page of the list.
        last = max(place for place, page in enumerate(pages) if page.root in roots)
        if last + 1 < len(pages):
            shorter = self._rank(pages[: last + 1], ranking.found.partial)
            if shorter.best and len(shorter.best.candidate) == len(candidate):
                ranking = shorter
        return SeriesResult(ranking, self._is_whole(ranking, cut_off))

    def _across_gap(self, ranking: Ranking) -> Ranking:
        """A jump in the numbering makes the ranker doubt a list, but a failed page accounts for this one.

        So a numbered list is trusted as far as its part on the page that was entered.
        """
        part = self.as_part()
        if part.best is None or not ranking.scored:
            return ranking
        joined = ranking.scored[0].candidate
        ours = {block.element for block in part.best.candidate.blocks}
        if joined.numbering.ordering == "unnumbered" or not ours <= {
            block.element for block in joined.blocks
        }:
            return ranking
        return replace(ranking, reason=None, confidence=part.confidence)

    def _ranked(self, pages: Sequence[Page], whole: Ranking, cut_off: bool) -> Ranking:
        """The ranking as a whole list, or as a part of one where pages are known to be missing."""
        if not cut_off or self._title.k is None or (whole.best and self._reaches_k(whole.best.candidate)):
            return whole
        part = self._rank(pages, True)
        return part if part.best else whole

    def _reaches_k(self, candidate: Candidate) -> bool:
        return self._title.k is not None and not self._title.open_ended and len(candidate) >= self._title.k

    def _is_whole(self, ranking: Ranking, cut_off: bool) -> bool:
        if ranking.best is None:
            return not cut_off
        candidate = ranking.best.candidate
        if self._reaches_k(candidate):
            return not (cut_off and _starts_late(candidate))
        share = _LEAST_SHARE_OF_A_SERIES if len(self._parts) > 1 or self._followed_sure_link else _LEAST_SHARE
        far_short = len(candidate) < share * (self._title.k or 0)
        # Where nothing else says that a page is missing, a first number of 2 is a slip in the numbering.
        return not (cut_off or far_short or min(candidate.numbering.ranks) > 2)


def _roots(candidate: Candidate) -> set[Element]:
    return {block.element.getroottree().getroot() for block in candidate.blocks}


def _starts_late(candidate: Candidate) -> bool:
    return min(candidate.numbering.ranks) > 1
