"""What a clustering gives: each page's content, the near-duplicates and the templates to save."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from topkcrawler.page import minhash
from topkcrawler.templates.clustering import Clustering
from topkcrawler.templates.collection import CollectedPage, Collection
from topkcrawler.templates.pages.boilerplate import Boilerplate
from topkcrawler.templates.pages.layout import Box, Layout
from topkcrawler.templates.pages.regions import candidate_regions, select_regions
from topkcrawler.templates.template_file import SavedBlock, SavedTemplate

_NEAR_DUPLICATE = 0.8
"""The Jaccard coefficient of two contents' runs of words."""

_LEAST_SHARE = 0.35
"""A line is repeated if this share of the cluster's other pages have it too."""
_SAMPLES = 3
_MOST_LANDMARKS = 20


@dataclass(frozen=True)
class Survey:
    clustering: Clustering
    templates: list[SavedTemplate]
    """Of the clusters of two or more pages, in their order."""
    duplicates: list[list[int]]
    """Groups of pages with nearly the same content, whatever their templates."""


class Content(NamedTuple):
    page: int
    text: str
    """A line for each block."""


class ContentSeparator:
    """Separates a cluster's content from its template. Exhaust `contents()` before calling `template()`."""

    def __init__(self, collection: Collection, pages: Sequence[int]) -> None:
        self._collection, self._pages = collection, pages
        # One article at several addresses counts once, or it would be taken for the template.
        distinct = {collection.originals[page] for page in pages}
        self._repeated = _repeated_keys([collection.members[page] for page in distinct])
        self._boilerplate: Counter[SavedBlock] = Counter()
        self._outside: Counter[SavedBlock] = Counter()

    def contents(self) -> Iterator[Content]:
        regions = select_regions(candidate_regions(*self._read(page)) for page in self._pages)
        for page, region in zip(self._pages, regions, strict=True):
            yield Content(page, self._separate(*self._read(page), region) if region else "")

    def template(self, cluster: int) -> SavedTemplate:
        blocks = list(self._boilerplate)
        landmarks = [block for block, _ in self._outside.most_common() if block not in self._boilerplate]
        samples = [self._collection.members[page].url for page in self._pages[:_SAMPLES]]
        return SavedTemplate(cluster, len(self._pages), samples, blocks, landmarks[:_MOST_LANDMARKS])

    def _read(self, page: int) -> tuple[Layout, list[bool]]:
        layout = self._collection.layout(page)
        return layout, [line.key in self._repeated for line in layout.lines]

    def _separate(self, layout: Layout, repeated: list[bool], region: Box) -> str:
        lines = layout.lines
        taken = Boilerplate(layout, repeated, region).lines()
        content = set(range(region.start, region.stop))
        # Where no element holds the content alone, the template's lines are removed one by one.
        if len(content) == len(lines):
            content -= taken | _margins(repeated)
        else:
            # Class names such as "sidebar" also mark parts of the content, so only the tag is trusted.
            content -= {index for index in taken if "aside" in lines[index].place.split("/")}
            content -= set(takewhile(taken.__contains__, sorted(content, reverse=True)))
        for index, line in enumerate(lines):
            if repeated[index] and (index in taken or index not in content):
                (self._boilerplate if index in taken else self._outside)[
                    SavedBlock(line.place, line.text)
                ] += 1
        return "".join(f"{lines[index].text}\n" for index in sorted(content))


def _margins(repeated: list[bool]) -> set[int]:
    """The lines before a page's first own line and after its last."""
    own = [index for index, is_repeated in enumerate(repeated) if not is_repeated]
    return {*range(own[0]), *range(own[-1] + 1, len(repeated))} if own else set()


def _repeated_keys(distinct: list[CollectedPage]) -> frozenset[int]:
    keys, counts = np.unique(np.concatenate([member.line_keys for member in distinct]), return_counts=True)
    return frozenset(keys[counts - 1 >= max(1, _LEAST_SHARE * (len(distinct) - 1))].tolist())


def survey(collection: Collection, clustering: Clustering, receive: Callable[[Content], None]) -> Survey:
    """`receive` is given each page's content, so that they need not all be in memory."""
    signatures: dict[int, minhash.Signature] = {}
    templates = []
    for number, pages in enumerate(clustering.clusters, 1):
        separator = ContentSeparator(collection, pages)
        for content in separator.contents():
            signatures[content.page] = minhash.signature(minhash.shingles(content.text))
            receive(content)
        if len(pages) > 1:
            templates.append(separator.template(number))
    in_order = [signatures[page] for page in range(len(collection))]
    return Survey(clustering, templates, minhash.similar_groups(in_order, _NEAR_DUPLICATE))
