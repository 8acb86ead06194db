"""The four methods behind one interface, and how their clusterings compare."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topkcrawler.errors import InputError
from topkcrawler.templates import DEFAULT_METHOD
from topkcrawler.templates.methods import hypergraph, jaccard, mdl
from topkcrawler.templates.methods.page_groups import PageGroup
from topkcrawler.templates.methods.path_matrix import Indexes, PathMatrix
from topkcrawler.templates.pages.paths import PathIds


class Method(NamedTuple):
    cluster: Callable[[PathMatrix], list[Indexes]]
    most_pages: int | None = None

    def takes(self, pages: int) -> bool:
        return self.most_pages is None or pages <= self.most_pages


METHODS = {
    "dom": Method(jaccard.cluster_exactly, jaccard.MOST_PAGES),
    "mdl": Method(mdl.cluster, mdl.MOST_PAGES),
    "minhash": Method(jaccard.cluster_by_minhash),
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
        clusters += [np.sort(pages)] if PageGroup(matrix, pages).has_template else list(pages[:, None])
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


def tied_for_cheapest(runs: Sequence[Clustering]) -> list[Clustering]:
    least = round(cheapest(runs).cost, 3)
    return [run for run in runs if round(run.cost, 3) == least]


def verdict(runs: Sequence[Clustering]) -> str:
    """Which methods cost least, and which is the fastest, in two sentences."""
    *others, last = (run.method for run in tied_for_cheapest(runs))
    best = f"{', '.join(others)} and {last} (a tie)" if others else last
    return f"Best by cost: {best}. Fastest: {min(runs, key=lambda run: run.seconds).method}."


def differing_clusters(run: Clustering, other: Clustering) -> set[int]:
    """The numbers of a run's clusters that the other run does not have."""
    return {
        number
        for number, pages in enumerate(run.clusters, 1)
        if pages != other.clusters[other.labels[pages[0]] - 1]
    }


def disagreements(runs: Sequence[Clustering]) -> list[list[int]]:
    """Groups of pages that every run keeps together, but not with the same other pages.

    They come in the order of the first run's clusters, and within one the largest first.
    """
    groups: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    differing = [differing_clusters(run, runs[0]) for run in runs]
    for page in sorted(runs[0].labels):
        numbers = tuple(run.labels[page] for run in runs)
        if any(number in clusters for number, clusters in zip(numbers, differing, strict=True)):
            groups[numbers].append(page)
    return sorted(groups.values(), key=lambda pages: (runs[0].labels[pages[0]], -len(pages)))
