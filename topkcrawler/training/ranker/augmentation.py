"""Data augmentation: the training examples of a labelled page, as it is and in harder forms.

Few pages lack both a k and numbers, and those are the hard ones. But any list becomes one of them when its
k and its numbers are taken away, and its label stays true.
"""

import copy
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.candidates.shortlist import Groups
from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.titles.classifier import unpromising_title
from topkcrawler.training.labelled_pages import LabelledPage, fold_of
from topkcrawler.training.ranker.generated_pages import (
    essay_page,
    is_source,
    page_with_list,
    page_without_list,
)
from topkcrawler.training.ranker.grading import Grader

REAL, OTHER_K, UNNUMBERED, GENERATED = "real", "other k", "unnumbered", "generated"
UNTITLED = "untitled"
"""An example's forms: the page as it is, with k added or taken away, without numbers, laid out anew, or
under a title that promises nothing."""

# With the gate off, most pages have no list. So only some lists are shown under a title that promises none.
_SHARE_UNTITLED = 0.4

Row = TypeVar("Row")


@dataclass(frozen=True)
class Example:
    """One page under one title."""

    page: LabelledPage
    grader: Grader
    title: Title
    form: str

    @property
    def fold(self) -> int:
        return fold_of(self.page.site)

    @property
    def is_whole_page(self) -> bool:
        """Whether a site stands round its article, as on the pages that a crawl meets."""
        root = self.grader.outline.pages[0].root
        return next(root.iter("nav", "footer", "style", "script", "link"), None) is not None

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.grader.outline, self.title.k)


def from_examples(
    features: Callable[[Example], Row], labelled: LabelledPage, title: Title | None, taxonomy: Taxonomy
) -> list[Row]:
    """`title` is the classifier's reading. Without one, the page is read as with the gate off."""
    examples = (Example(labelled, *form) for form in _forms(labelled, title, taxonomy))
    return [features(example) for example in examples if example.groups.rules]


def _forms(
    labelled: LabelledPage, title: Title | None, taxonomy: Taxonomy
) -> Iterator[tuple[Grader, Title, str]]:
    page, names, unpromising = labelled.read(), labelled.names, unpromising_title(labelled.titles)
    grader = Grader(page, names, title or unpromising, taxonomy)
    yield grader, title or unpromising, REAL
    untitled = replace(unpromising, text="")
    is_also_untitled = random.Random(f"{labelled.id}, untitled").random() < _SHARE_UNTITLED
    if title and is_also_untitled:
        yield grader, untitled, UNTITLED
    if not (title and names):
        return
    counted, uncounted = (replace(title, k=k) for k in (labelled.k or len(names), None))
    yield grader, uncounted if title.k else counted, OTHER_K
    heads = grader.outline.heads
    numbered = [each for each in heads if each.marker or (each.number and each.number.marked)]
    if grader.places_in([each for each in numbered if any(grader.matches(each))]):
        bare = Grader(_without_numbers(page), names, title, taxonomy)
        yield bare, counted, UNNUMBERED
        yield bare, uncounted, OTHER_K
    if is_source(labelled):
        own, generated = counted if labelled.k else uncounted, page_with_list(labelled, title)
        yield Grader(generated, names, title, taxonomy), own, GENERATED
        if not labelled.k:
            yield Grader(page_without_list(labelled), [], title, taxonomy), own, GENERATED
        if is_also_untitled:
            yield Grader(generated, names, title, taxonomy), untitled, UNTITLED
            yield Grader(essay_page(labelled), [], title, taxonomy), untitled, UNTITLED


def _without_numbers(page: Page) -> Page:
    blocks: list[Block] = []
    for block in page.blocks:
        bare = replace(block, index=len(blocks), marker=None)
        if block.number and not block.number.rest:
            continue
        if block.number and block.number.marked:
            bare.text, bare.number = block.number.rest, None
            if len(block.runs) > 1 and not any(map(str.isalpha, block.runs[0].text)):
                bare.runs = block.runs[1:]
        blocks.append(bare)
    changed = copy.copy(page)
    changed.blocks = blocks
    return changed
