"""A judge's decision on a page, and the record that comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from topkcrawler.extraction import Extractor
from topkcrawler.items import TopKList
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.ranking import Ranking, Scored
from topkcrawler.page.blocks import Block

SURE = 0.85
"""From this confidence up, a list that the ranker accepts needs no second opinion."""

JUDGES = {"model": "the language model", "person": "a person"}

_RULE = "decision"


@dataclass(frozen=True)
class Decision:
    """The lines that head the items, in the page's order. None means that the page has no list."""

    by: Literal["model", "person"]
    lines: Sequence[Block]
    names: Mapping[Block, str] = field(default_factory=dict)
    """The names that a person edited."""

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
    record = extractor.build_record(decided, fetched_at, _is_complete(extractor, ranking, decided, complete))
    assert record is not None
    record.decided_by = decision.by
    for entry, item in zip(chosen.candidate.entries, record.items, strict=True):
        item.name = decision.names.get(entry.block, item.name)
    return record


def found_names(extractor: Extractor, ranking: Ranking, lines: Sequence[Block]) -> dict[Block, str]:
    """The name that the content processor reads for each of these lines, were they the list."""
    if (record := decided_record(extractor, ranking, Decision("person", lines))) is None:
        return {}
    entries = _scored(ranking, lines).candidate.entries
    return {entry.block: item.name for entry, item in zip(entries, record.items, strict=True)}


def _scored(ranking: Ranking, lines: Sequence[Block]) -> Scored:
    """The lines as a candidate, with its scores if it is one of the ranker's own."""
    own = (scored for scored in ranking.scored if list(scored.candidate.blocks) == list(lines))
    return next(own, None) or Scored(Candidate(ranking.found.outline, lines, [_RULE]), 0.0, 0.0, 0.0)


def _is_complete(extractor: Extractor, ranking: Ranking, decided: Ranking, complete: bool) -> bool:
    pages, title = ranking.found.pages, ranking.found.title
    series = extractor.series(pages[0], title, alone=decided)
    # Where the ranker found no list, the page's links to further pages have not been accounted for.
    outcome = series.alone() if ranking.best or len(pages) > 1 else series.conclude()
    has_all = not title.open_ended and len(best_guess(decided)) == title.k
    return outcome.complete and (complete or has_all)
