"""Says what becomes of one page, and why. It is `extract` with the reason kept."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from topkcrawler.items import Title, TopKList

if TYPE_CHECKING:
    from topkcrawler.extraction import Extractor
    from topkcrawler.page.document import Page

UNNAMED_LANGUAGE = "other"
_LAST_LATIN_LETTER = "\u024f"
_SURE_PROSE = 400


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


def unknown_language(page: "Page") -> str | None:
    """The code of the page's language, or UNNAMED_LANGUAGE, if it has no language file. No tree is built."""
    from topkcrawler.knowledge.wordlists import languages
    from topkcrawler.page.metadata.language import detect_language
    from topkcrawler.page.sniff import sniff_language_tag, sniff_prose

    titles, prose = " ".join(page.titles), sniff_prose(page.utf8)
    language = detect_language(f"{titles} {prose}", sniff_language_tag(page.utf8))
    if language is not None and language not in languages():
        return language
    letters = list(filter(str.isalpha, titles))
    if 2 * sum(letter > _LAST_LATIN_LETTER for letter in letters) > len(letters):
        # Many such pages keep the lang="en" of their theme.
        return None if detect_language(titles) else UNNAMED_LANGUAGE
    return UNNAMED_LANGUAGE if language is None and len(prose) >= _SURE_PROSE else None


def dropped_reason(extractor: "Extractor", page: "Page", language: str | None) -> str:
    """For a page that the gate drops. `language` is its `unknown_language`."""
    reason = no_list_reason(extractor.why_dropped(page))
    if language and extractor.gate:
        named = f" ({language})" * (language != UNNAMED_LANGUAGE)
        return f"{reason} Titles in its language{named} cannot be read: try TOPK_GATE=False."
    return reason


def explain_page(extractor: "Extractor", page: "Page") -> Explanation:
    if (title := extractor.read_title(page)) is None:
        return Explanation("dropped_by_title", dropped_reason(extractor, page, unknown_language(page)))
    ranking, complete = extractor.series(page, title).conclude()
    confidence = round(ranking.confidence, 3) if ranking.scored else None
    candidates = tuple(tuple(scored.candidate.labels) for scored in ranking.scored)
    if record := extractor.build_record(ranking, complete=complete):
        return Explanation("extracted", list_reason(record), record, title, confidence, candidates)
    reason = no_list_reason(ranking.reason)
    return Explanation(
        "doubtful" if ranking.doubtful else "no_list", reason, None, title, confidence, candidates
    )
