"""What the ranker learns from a labelled page: the page as it is, and harder forms of it.

Few pages lack both a k and numbers, and those are the hard ones. But any list becomes one of them when its
k and its numbers are taken away, and its label stays true.
"""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.candidates.shortlist import Groups
from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.training.folds import fold_of
from topkcrawler.training.labelled_pages import LabelledPage
from topkcrawler.training.ranker.answers import Answer
from topkcrawler.training.ranker.generated_pages import is_source, page_with_list, page_without_list

REAL, OTHER_K, UNNUMBERED, GENERATED = "real", "other k", "unnumbered", "generated"
"""An example's forms: the page as it is, with k added or taken away, without numbers, or laid out anew."""

Row = TypeVar("Row")


@dataclass(frozen=True)
class Example:
    """One page under one title."""

    page: LabelledPage
    answer: Answer
    title: Title
    form: str
    passes_gate: bool

    @property
    def fold(self) -> int:
        return fold_of(self.page.site)

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.answer.outline, self.title.k)


def from_examples(
    features: Callable[[Example], Row], labelled: LabelledPage, title: Title | None, taxonomy: Taxonomy
) -> list[Row]:
    """`title` is the classifier's reading. A page with no list teaches only if it passes the gate."""
    if not (title or labelled.names):
        return []
    page, read = labelled.read(), title or Title(next(filter(None, labelled.titles), ""), confidence=0.5)
    forms = _forms(labelled, page, read, taxonomy)
    examples = (Example(labelled, *form, passes_gate=title is not None) for form in forms)
    return [features(example) for example in examples if example.groups.rules]


def _forms(
    labelled: LabelledPage, page: Page, title: Title, taxonomy: Taxonomy
) -> Iterator[tuple[Answer, Title, str]]:
    names = labelled.names
    answer = Answer(page, names, title, taxonomy)
    yield answer, title, REAL
    if not names:
        return
    counted, uncounted = (replace(title, k=k) for k in (labelled.k or len(names), None))
    yield answer, uncounted if title.k else counted, OTHER_K
    heads = answer.outline.heads
    numbered = [each for each in heads if each.marker or (each.number and each.number.marked)]
    if answer.places_in([each for each in numbered if any(answer.matches(each))]):
        bare = Answer(_without_numbers(page), names, title, taxonomy)
        yield bare, counted, UNNUMBERED
        yield bare, uncounted, OTHER_K
    if is_source(labelled):
        own = counted if labelled.k else uncounted
        yield Answer(page_with_list(labelled, title), names, title, taxonomy), own, GENERATED
        if not labelled.k:
            yield Answer(page_without_list(labelled), [], title, taxonomy), own, GENERATED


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
