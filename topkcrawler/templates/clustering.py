"""The four methods behind one interface."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topkcrawler.errors import InputError
from topkcrawler.templates import DEFAULT_METHOD
from topkcrawler.templates.methods import dom, hypergraph, mdl, sketches
from topkcrawler.templates.methods.matrix import Indexes, PathMatrix
from topkcrawler.templates.methods.parts import Part
from topkcrawler.templates.pages.paths import PathIds


class Method(NamedTuple):
    cluster: Callable[[PathMatrix], list[Indexes]]
    most_pages: int | None = None

    def takes(self, pages: int) -> bool:
        return self.most_pages is None or pages <= self.most_pages


METHODS = {
    "dom": Method(dom.cluster, dom.MOST_PAGES),
    "mdl": Method(mdl.cluster, mdl.MOST_PAGES),
    "minhash": Method(sketches.cluster),
    "hypergraph": Method(hypergraph.cluster),
}


@dataclass(frozen=True)
class Clustering:
    method: str
    clusters: list[list[int]]
    """The pages of each cluster, the largest cluster first."""
    templates: list[PathIds]
    cost: float
    """The description length, in bits."""
    seconds: float
    """The CPU time from the matrix to the clusters."""

    @cached_property
    def labels(self) -> dict[int, int]:
        """Each page's cluster, counted from 1."""
        return {page: number for number, pages in enumerate(self.clusters, 1) for page in pages}


def check_size(method: str, pages: int) -> None:
    """Raises InputError if the method would take too long over that many pages."""
    if not METHODS[method].takes(pages):
        raise InputError(
            f"The {method} method compares all pairs, so its limit is {METHODS[method].most_pages:,} "
            f"pages. Use --method {DEFAULT_METHOD}, or give it fewer."
        )


def cluster(matrix: PathMatrix, method: str = DEFAULT_METHOD) -> Clustering:
    check_size(method, len(matrix))
    started = time.process_time()
    clusters: list[Indexes] = []
    for pages in METHODS[method].cluster(matrix):
        # A method may group pages for sharing what any two pages share, which is no template.
        clusters += [np.sort(pages)] if Part(matrix, pages).has_template else list(pages[:, None])
    seconds = time.process_time() - started
    clusters.sort(key=lambda pages: (-len(pages), pages[0]))
    templates, cost = mdl.describe(matrix, clusters)
    return Clustering(
        method,
        [pages.tolist() for pages in clusters],
        [matrix.ids[paths] for paths in templates],
        cost,
        seconds,
    )


def cheapest(runs: Sequence[Clustering]) -> Clustering:
    """The paper's best method: the one of the lowest cost, where the default wins a tie."""
    return min(runs, key=lambda run: (round(run.cost, 3), run.method != DEFAULT_METHOD))
