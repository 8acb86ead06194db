"""The list that a site spider points at with a CSS selector."""

from collections.abc import Sequence

from parsel import Selector

from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.outline import Outline
from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.page.tree import Element

HINT_RULE = "css_hint"


def matched_elements(pages: Sequence[Page], css: str) -> set[Element]:
    return {found.root for page in pages for found in Selector(root=page.root).css(css)}


def hinted_candidate(outline: Outline, css: str) -> Candidate | None:
    """One block for each element that the selector matches: its first heading, else its first words."""
    matched = matched_elements(outline.pages, css)
    heads: dict[Element, Block] = {}
    for block in outline.blocks:
        if block not in outline.lone_numbers:
            around = (
                element for run in block.runs for element in (run.element, *run.element.iterancestors())
            )
            item = next(filter(matched.__contains__, around), None)
            if item is not None and (item not in heads or (block.level and not heads[item].level)):
                heads[item] = block
    blocks = sorted(heads.values(), key=lambda block: block.index)
    return Candidate(outline, blocks, [HINT_RULE]) if blocks else None
