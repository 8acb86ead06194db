"""The HTML report: one page that loads nothing."""

from collections.abc import Sequence
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from topkcrawler.templates.clustering import (
    METHODS,
    Clustering,
    differing_clusters,
    disagreements,
    tied_for_cheapest,
    verdict,
)
from topkcrawler.templates.collection import Collection
from topkcrawler.templates.pages.paths import Kind, format_path, nodes, path_id
from topkcrawler.templates.survey import Survey

_MOST_MATRIX_ROWS = 40
_MOST_TEMPLATES = 200
"""Showing a template's paths requires parsing a page. The pages of further clusters are still listed."""
_MOST_PATHS = 100


class _CellRun(NamedTuple):
    """Neighbouring 1s in a row of the page-by-cluster matrix."""

    row: int
    column: int
    length: int
    cluster: int
    """0 in the row of the gathered clusters."""


class _Matrix(NamedTuple):
    run: Clustering
    rows: list[int]
    """The cluster of each row."""
    cells: list[_CellRun]
    gathered: int
    """How many clusters share one more row, where there are too many to draw."""


class _Template(NamedTuple):
    texts: list[str]
    markup: list[str]


def render(source: str, collection: Collection, found: Survey, runs: Sequence[Clustering]) -> str:
    chosen = found.clustering
    chosen_first = sorted(runs, key=lambda run: run is not chosen)
    columns = [page for pages in chosen.clusters for page in pages]
    shared = [number for number, pages in enumerate(chosen.clusters, 1) if len(pages) > 1]
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = environment.from_string(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
    return page.render(
        source=source,
        members=collection.members,
        chosen=chosen,
        runs=chosen_first,
        skipped={
            name: method.most_pages for name, method in METHODS.items() if not method.takes(len(collection))
        },
        verdict=verdict(chosen_first),
        cheapest=tied_for_cheapest(runs),
        fastest=min(runs, key=lambda run: run.seconds),
        disagreements=disagreements(chosen_first),
        differing={run.method: differing_clusters(run, chosen) for run in runs},
        matrices=[_matrix(run, columns) for run in chosen_first],
        template_count=len(shared),
        templates={number: _template(collection, chosen, number) for number in shared[:_MOST_TEMPLATES]},
        duplicates=found.duplicates,
        most=_MOST_PATHS,
    )


def _matrix(run: Clustering, columns: list[int]) -> _Matrix:
    # Rows come in the order of their first page, so that methods which agree give the same picture.
    labels = [run.labels[page] for page in columns]
    drawn = dict.fromkeys(label for label in labels if label <= _MOST_MATRIX_ROWS)
    rows = {label: row for row, label in enumerate(drawn)}
    cells, column = [], 0
    for label, pages in groupby(label if label in rows else 0 for label in labels):
        cells.append(_CellRun(rows.get(label, len(rows)), column, len(list(pages)), label))
        column += cells[-1].length
    return _Matrix(run, list(rows), cells, len(run.clusters) - len(rows))


def _template(collection: Collection, clustering: Clustering, number: int) -> _Template:
    """Paths are kept as hashes, so their wording comes from the cluster's first page."""
    pages, paths = clustering.clusters[number - 1], set(clustering.templates[number - 1].tolist())
    held = {path: node for node in nodes(collection.page(pages[0]).root) if (path := path_id(node)) in paths}
    texts = dict.fromkeys(value for _, kind, value in held.values() if kind == Kind.TEXT and len(value) > 1)
    markup = [format_path(node) for node in held.values() if node[1] not in (Kind.TEXT, Kind.NAME)]
    return _Template(list(texts), markup)
