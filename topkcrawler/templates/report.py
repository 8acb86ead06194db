"""The HTML report: one page that loads nothing."""

from collections.abc import Sequence
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from topkcrawler.templates.clustering import METHODS, Clustering, cheapest
from topkcrawler.templates.collection import Collection
from topkcrawler.templates.paths import Kind, nodes, path_id, spelled
from topkcrawler.templates.survey import Survey

_MOST_MATRIX_ROWS = 60
_MOST_TEMPLATES = 200
_MOST_LISTED = 100
_SAMPLES = 5


class _Cells(NamedTuple):
    """Neighbouring 1s in a row of the page-by-cluster matrix."""

    row: int
    column: int
    length: int


class _Matrix(NamedTuple):
    run: Clustering
    rows: int
    cells: list[_Cells]
    gathered: int
    """How many clusters share the last row, where there are too many to draw."""


class _Template(NamedTuple):
    number: int
    pages: list[int]
    size: int
    """How many paths it has."""
    texts: list[str]
    markup: list[str]


def render(source: str, collection: Collection, found: Survey, runs: Sequence[Clustering]) -> str:
    chosen = found.clustering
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
        runs=runs,
        skipped={
            name: method.most_pages for name, method in METHODS.items() if not method.takes(len(collection))
        },
        cheapest=cheapest(runs),
        fastest=min(runs, key=lambda run: run.seconds),
        matrices=[_matrix(run, columns) for run in sorted(runs, key=lambda run: run is not chosen)],
        template_count=len(shared),
        templates=[_template(collection, chosen, number) for number in shared[:_MOST_TEMPLATES]],
        alone=[pages[0] for pages in chosen.clusters if len(pages) == 1],
        duplicates=found.duplicates,
        samples=_SAMPLES,
        most=_MOST_LISTED,
    )


def _matrix(run: Clustering, columns: list[int]) -> _Matrix:
    # Rows come in the order of their first page, so that methods which agree draw the same staircase.
    labels = [run.labels[page] for page in columns]
    drawn = dict.fromkeys(label for label in labels if label <= _MOST_MATRIX_ROWS)
    rows = {label: row for row, label in enumerate(drawn)}
    cells, column = [], 0
    for row, pages in groupby(rows.get(label, len(rows)) for label in labels):
        cells.append(_Cells(row, column, len(list(pages))))
        column += cells[-1].length
    gathered = len(run.clusters) - len(rows)
    return _Matrix(run, len(rows) + bool(gathered), cells, gathered)


def _template(collection: Collection, clustering: Clustering, number: int) -> _Template:
    """Paths are kept as hashes, so their wording comes from the cluster's first page."""
    pages, paths = clustering.clusters[number - 1], set(clustering.templates[number - 1].tolist())
    held = {path: node for node in nodes(collection.page(pages[0]).root) if (path := path_id(node)) in paths}
    texts = dict.fromkeys(value for _, kind, value in held.values() if kind == Kind.TEXT and len(value) > 1)
    markup = [spelled(node) for node in held.values() if node[1] != Kind.TEXT]
    return _Template(number, pages, len(paths), list(texts), markup)
