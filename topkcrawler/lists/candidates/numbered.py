"""The list that needs no ranking: the headings or bold lines of the article count from 1 to the title's k."""

from topkcrawler.items import Title
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.candidates.grouping_rules import Group, after_lone_number, heading_level, number_run
from topkcrawler.lists.outline import Outline
from topkcrawler.page.zones import Zone

_SHORTEST = 3
# "10 days in Japan" may have ten numbered headings too, and only the ranker weighs a doubtful title.
_LEAST_TITLE_CONFIDENCE = 0.7
# Numbered steps or buying advice may happen to be k too, but they are a small part of their page.
_LEAST_SHARE_OF_TEXT = 0.4
_MARGINS = Zone.ASIDE | Zone.RELATED | Zone.CONTROL | Zone.QUESTIONS | Zone.CONTENTS | Zone.ADVERT


def numbered_headings(outline: Outline, title: Title) -> Candidate | None:
    """The page's only run of k headings that is numbered throughout, if it holds much of the text.

    A line that starts in bold serves as a heading.
    """
    if (title.k or 0) < _SHORTEST or title.open_ended or title.confidence < _LEAST_TITLE_CONFIDENCE:
        return None
    groups = {
        tuple(group)
        for rule in (number_run, after_lone_number, heading_level)
        for group in rule(outline)
        if len(group) == title.k
        and all(
            (block.level or block.bold_lead) and not outline.zones[block.index] & _MARGINS for block in group
        )
    }
    candidates = (Candidate(outline, group, [numbered_headings.__name__]) for group in groups)
    match [each for each in candidates if each.numbering.counts_from_one]:
        case [only] if _share_of_text(only.blocks, outline) >= _LEAST_SHARE_OF_TEXT:
            return only if outline.adverts.isdisjoint(only.blocks) else None
    return None


def _share_of_text(headings: Group, outline: Outline) -> float:
    """The share of the text outside the margins that stands under them, if the last section is usual."""
    start, end = headings[0].index, headings[-1].index
    content = [block for block in outline.heads if not outline.zones[block.index] & _MARGINS]
    between = sum([len(block.text) for block in content if start <= block.index < end])
    return between * len(headings) / (len(headings) - 1) / sum([len(block.text) for block in content])
