"""Says what becomes of one page, and why. It is `extract` with the reason kept."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from topkcrawler.items import Title, TopKList

if TYPE_CHECKING:
    from topkcrawler.extraction import Extractor
    from topkcrawler.page.document import Page


@dataclass(frozen=True, slots=True)
class Explanation:
    """A page's list, or why it has none. The outcomes are those of a crawl's report."""

    outcome: Literal["extracted", "doubtful", "no_list", "dropped_by_title", "skipped"]
    reason: str
    record: TopKList | None = None
    title: Title | None = None
    """What the page's titles promise. None if they promise no list."""
    confidence: float | None = None
    """How likely the best candidate is the list. None where there is no candidate."""
    candidates: tuple[tuple[str, ...], ...] = ()
    """The item headings of the best few candidates, best first."""


def list_reason(record: TopKList) -> str:
    return f"A list of {len(record.items):,} items." + " It is not complete." * (not record.complete)


def no_list_reason(why: str | None) -> str:
    return f"No list: {why}."


def explain_page(extractor: "Extractor", page: "Page") -> Explanation:
    if (title := extractor.read_title(page)) is None:
        return Explanation("dropped_by_title", no_list_reason(extractor.why_dropped(page)))
    ranking, complete = extractor.series(page, title).conclude()
    confidence = round(ranking.confidence, 3) if ranking.scored else None
    candidates = tuple(tuple(scored.candidate.labels) for scored in ranking.scored)
    if record := extractor.build_record(ranking, complete=complete):
        return Explanation("extracted", list_reason(record), record, title, confidence, candidates)
    reason = no_list_reason(ranking.reason)
    return Explanation(
        "doubtful" if ranking.doubtful else "no_list", reason, None, title, confidence, candidates
    )
