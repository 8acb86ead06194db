"""The outcome of a finished page, and its reason. It is worked out only for callers that want it."""

from topkcrawler.extraction import Extractor
from topkcrawler.flow.state import PageState
from topkcrawler.knowledge.wordlists import languages
from topkcrawler.outcomes import Ending, Outcome
from topkcrawler.page.document import Page
from topkcrawler.page.metadata.language import detect_language
from topkcrawler.page.sniff import sniff_language_tag, sniff_prose

UNNAMED_LANGUAGE = "other"
_LAST_LATIN_LETTER = "\u024f"
_SURE_PROSE = 400


def ending_of(state: PageState, extractor: Extractor) -> Ending:
    if state.early_ending:
        return state.early_ending
    if record := state.record:
        reason = f"A list of {len(record.items):,} items."
        if not record.complete:
            reason += " It is not complete." + (f" {state.defect.reason}" if state.defect else "")
        reason += f" It was decided by {state.decision.judge}." if state.decision else _site_note(state)
        return Ending(Outcome.EXTRACTED, reason)
    if state.defect:
        return state.defect
    if state.ranking is None:
        return _dropped_by_title(state.page, extractor)
    is_doubtful = state.has_changed or (state.ranking.doubtful and not state.decision)
    why = (state.decision or state.ranking).reason
    return Ending(Outcome.DOUBTFUL if is_doubtful else Outcome.NO_LIST, f"No list: {why}.{_site_note(state)}")


def _site_note(state: PageState) -> str:
    return " The decisions on this site's other pages changed the ranker's answer." * state.changed_by_site


def _dropped_by_title(page: Page, extractor: Extractor) -> Ending:
    reason = f"No list: {extractor.why_dropped(page)}."
    if language := unknown_language(page) if extractor.gate else None:
        named = f" ({language})" * (language != UNNAMED_LANGUAGE)
        reason += f" Titles in its language{named} cannot be read: try TOPK_GATE=False."
    return Ending(Outcome.DROPPED_BY_TITLE, reason, unknown_language=language)


def unknown_language(page: Page) -> str | None:
    """The code of the page's language, or UNNAMED_LANGUAGE, if it has no language file. No tree is built."""
    titles, prose = " ".join(page.titles), sniff_prose(page.utf8)
    language = detect_language(f"{titles} {prose}", sniff_language_tag(page.utf8))
    if language is not None and language not in languages():
        return language
    letters = list(filter(str.isalpha, titles))
    if 2 * sum(letter > _LAST_LATIN_LETTER for letter in letters) > len(letters):
        # Many such pages keep the lang="en" of their theme.
        return None if detect_language(titles) else UNNAMED_LANGUAGE
    return UNNAMED_LANGUAGE if language is None and len(prose) >= _SURE_PROSE else None
