"""A judge's decision on a page, and the record that comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from topkcrawler.extraction import Extractor
from topkcrawler.items import ListItem, TopKList
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.ranking import Ranking, Scored
from topkcrawler.page.blocks import Block

SURE = 0.85
"""From this confidence up, a list that the ranker accepts needs no second opinion."""

JUDGES = {"model": "the language model", "person": "a person"}

Direction = Literal["ranked", "countdown"]

_RULE = "decision"


@dataclass(frozen=True)
class Decision:
    """The lines that head the items, in the page's order. None means that the page has no list."""

    by: Literal["model", "person"]
    lines: Sequence[Block]
    names: Mapping[Block, str] = field(default_factory=dict)
    """The names that a person edited."""
    shown: Sequence[Block] = ()
    """The candidate that a person started from. Its items keep the names and links that they had in it."""
    direction: Direction | None = None
    """Set where a person reversed the order: whether the page has its best item first or last."""

    @property
    def judge(self) -> str:
        return JUDGES[self.by]

    @property
    def reason(self) -> str | None:
        """Why the page has no list; None if it has one."""
        return None if self.lines else f"{self.judge} found none"


def is_in_doubt(ranking: Ranking) -> bool:
    """Whether the ranker is unsure, on either side of its threshold."""
    # Only the learned ranker has features, and only its confidence is a probability.
    is_calibrated = ranking.found.features is not None
    return ranking.doubtful or (is_calibrated and ranking.best is not None and ranking.confidence < SURE)


def best_guess(ranking: Ranking) -> Sequence[Block]:
    """The lines of the ranker's best candidate, even if it was refused."""
    return ranking.scored[0].candidate.blocks if ranking.scored else ()


def decided_record(
    extractor: Extractor,
    ranking: Ranking,
    decision: Decision,
    fetched_at: str | None = None,
    complete: bool = True,
) -> TopKList | None:
    """The record of the decided lines. `complete` is what was found of the ranker's own answer."""
    if not decision.lines:
        return None
    chosen = _scored(ranking, decision.lines)
    confidence = 1.0 if decision.by == "person" else ranking.confidence
    decided = replace(ranking, scored=[chosen], confidence=confidence, reason=None)
    record = extractor.build_record(decided, fetched_at, is_complete(extractor, ranking, decided, complete))
    assert record is not None
    record.decided_by = decision.by
    items = _decided_items(extractor, ranking, decision, record)
    record.items, record.ordering = list(items.values()), decision.direction or record.ordering
    return record


def decided_items(extractor: Extractor, ranking: Ranking, decision: Decision) -> dict[Block, ListItem]:
    """The item of each decided line, in rank order."""
    record = _plain_record(extractor, ranking, decision.lines)
    return _decided_items(extractor, ranking, decision, record) if record else {}


def found_names(extractor: Extractor, ranking: Ranking, lines: Sequence[Block]) -> dict[Block, str]:
    """The name that the content processor reads for each of these lines, were they the list."""
    items = decided_items(extractor, ranking, Decision("person", lines))
    return {line: item.name for line, item in items.items()}


def opposite_direction(ranking: Ranking, lines: Sequence[Block]) -> Direction:
    """The direction that reverses the order in which these lines are read."""
    return "ranked" if _scored(ranking, lines).candidate.numbering.ordering == "countdown" else "countdown"


def reversed_ranks(items: Sequence[ListItem]) -> list[ListItem]:
    """The last item with the first one's rank, and so on."""
    return [replace(item, rank=other.rank) for item, other in zip(reversed(items), items, strict=True)]


def _decided_items(
    extractor: Extractor, ranking: Ranking, decision: Decision, record: TopKList
) -> dict[Block, ListItem]:
    items = _by_line(ranking, decision.lines, record)
    # Names and links are chosen for a whole list, so one line more or less can change those of the others.
    if list(decision.shown) != list(decision.lines) and not items.keys().isdisjoint(decision.shown):
        shown_record = _plain_record(extractor, ranking, decision.shown)
        assert shown_record is not None
        for line, shown in _by_line(ranking, decision.shown, shown_record).items():
            if (item := items.get(line)) and (item.name != shown.name or (shown.url and not item.url)):
                items[line] = replace(shown, rank=item.rank)
        known = {column.name for column in record.columns}
        used = {name for item in items.values() for name in item.attributes} - known
        record.columns += [column for column in shown_record.columns if column.name in used]
    for line, item in items.items():
        item.name = decision.names.get(line, item.name)
    if decision.direction == opposite_direction(ranking, decision.lines):
        return dict(zip(reversed(items), reversed_ranks(list(items.values())), strict=True))
    return items


def _plain_record(extractor: Extractor, ranking: Ranking, lines: Sequence[Block]) -> TopKList | None:
    if not lines:
        return None
    return extractor.build_record(replace(ranking, scored=[_scored(ranking, lines)], reason=None))


def _by_line(ranking: Ranking, lines: Sequence[Block], record: TopKList) -> dict[Block, ListItem]:
    entries = _scored(ranking, lines).candidate.entries
    return {entry.block: item for entry, item in zip(entries, record.items, strict=True)}


def _scored(ranking: Ranking, lines: Sequence[Block]) -> Scored:
    """The lines as a candidate, with its scores if it is one of the ranker's own."""
    own = (scored for scored in ranking.scored if list(scored.candidate.blocks) == list(lines))
    return next(own, None) or Scored(Candidate(ranking.found.outline, lines, [_RULE]), 0.0, 0.0, 0.0)


def is_complete(extractor: Extractor, ranking: Ranking, decided: Ranking, complete: bool) -> bool:
    """Whether a list that replaces the ranker's answer is complete. `complete` is that answer's."""
    pages, title = ranking.found.pages, ranking.found.title
    series = extractor.series(pages[0], title, alone=decided)
    # Where the ranker found no list, the page's links to further pages have not been accounted for.
    outcome = series.alone() if ranking.best or len(pages) > 1 else series.conclude()
    has_all = not title.open_ended and len(best_guess(decided)) == title.k
    return outcome.complete and (complete or has_all)
