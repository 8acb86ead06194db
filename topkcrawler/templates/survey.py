"""What a clustering gives: each page's content, the near-duplicates and the templates to save."""

from collections.abc import Callable
from dataclasses import dataclass

from topkcrawler.page import minhash
from topkcrawler.templates.clustering import Clustering
from topkcrawler.templates.collection import Collection
from topkcrawler.templates.content.separation import Content, Separation
from topkcrawler.templates.template_file import SavedTemplate

_NEAR_DUPLICATE = 0.8
"""The Jaccard coefficient of two contents' runs of words."""


@dataclass(frozen=True)
class Survey:
    clustering: Clustering
    templates: list[SavedTemplate]
    """Of the clusters of two or more pages, in their order."""
    duplicates: list[list[int]]
    """Groups of pages with nearly the same content, whatever their templates."""


def survey(collection: Collection, clustering: Clustering, receive: Callable[[Content], None]) -> Survey:
    """`receive` is given each page's content, so that they need not all be in memory."""
    signatures: dict[int, minhash.Signature] = {}
    templates = []
    for number, pages in enumerate(clustering.clusters, 1):
        separation = Separation(collection, pages)
        for content in separation.contents():
            signatures[content.page] = minhash.signature(minhash.shingles(content.text))
            receive(content)
        if len(pages) > 1:
            templates.append(separation.template(number))
    in_order = [signatures[page] for page in range(len(collection))]
    return Survey(clustering, templates, minhash.similar_groups(in_order, _NEAR_DUPLICATE))
