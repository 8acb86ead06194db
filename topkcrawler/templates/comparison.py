"""How the methods' clusterings of one collection compare."""

from collections import defaultdict
from collections.abc import Sequence

from topkcrawler.templates.clustering import Clustering, cheapest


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
