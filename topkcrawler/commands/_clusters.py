"""What the `templates` command prints."""

from collections.abc import Container, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from topkcrawler.cli import print_row, printable
from topkcrawler.commands._output import notice, print_table
from topkcrawler.library.display import counted

if TYPE_CHECKING:
    from topkcrawler.templates.clustering import Clustering
    from topkcrawler.templates.survey import Survey

_PAGES_SHOWN = 5
_GROUPS_SHOWN = 50


def print_rows(found: "Survey", urls: Sequence[str], files: Sequence[Path]) -> None:
    originals = {page: urls[first] for first, *copies in found.duplicates for page in copies}
    for page, url in enumerate(urls):
        print_row(
            {
                "url": url,
                "cluster": found.clustering.labels[page],
                "duplicate_of": originals.get(page),
                "content": printable(str(files[page])) if files else None,
            }
        )


def print_clusters(found: "Survey", urls: Sequence[str]) -> None:

    run = found.clustering
    print(
        f"{counted(len(urls), 'page')} in {counted(len(run.clusters), 'cluster')} "
        f"({run.method}: cost {run.cost:,.0f} bits, {run.seconds:.2f} s)"
    )
    groups = [
        (f"Cluster {number}: {len(pages):,} pages, a template of {counted(len(paths), 'path')}", pages)
        for number, (pages, paths) in enumerate(zip(run.clusters, run.templates, strict=True), 1)
        if len(pages) > 1
    ]
    _print_groups(groups, urls)
    if alone := [pages[0] for pages in run.clusters if len(pages) == 1]:
        _print_groups(
            [(f"No shared template, so a cluster each: {counted(len(alone), 'page')}", alone)], urls
        )
    _print_groups([(f"Near-duplicates: {len(pages):,} pages", pages) for pages in found.duplicates], urls)


def _print_groups(groups: Sequence[tuple[str, list[int]]], urls: Sequence[str]) -> None:
    for heading, pages in groups[:_GROUPS_SHOWN]:
        print(f"\n{heading}")
        for page in pages[:_PAGES_SHOWN]:
            print(f"  {printable(urls[page])}")
        if len(pages) > _PAGES_SHOWN:
            print(f"  and {len(pages) - _PAGES_SHOWN:,} more (--json and --report list them)")
    if len(groups) > _GROUPS_SHOWN:
        print(f"\nAnd {len(groups) - _GROUPS_SHOWN:,} more such groups. --json lists every page.")


def print_comparison(runs: Sequence["Clustering"], as_json: bool) -> None:
    from topkcrawler.templates.clustering import cheapest, verdict

    best = cheapest(runs)
    if as_json:
        for run in runs:
            figures = {
                "clusters": len(run.clusters),
                "cost": round(run.cost, 3),
                "seconds": round(run.seconds, 6),
            }
            print_row({"method": run.method, **figures, "best": run is best})
        return
    rows = [(run.method, f"{len(run.clusters):,}", f"{run.cost:,.0f}", f"{run.seconds:.3f}") for run in runs]
    print_table([("Method", "Clusters", "Cost (bits)", "Seconds"), *rows], "<>>>")
    print(f"\n{verdict(runs)}")


def warn_of_limits(pages: int, run: Container[str], compared: bool) -> None:
    from topkcrawler.templates.clustering import METHODS

    for name, method in METHODS.items():
        if compared and name not in run:
            notice(f"The {name} method was not run: its limit is {method.most_pages:,} pages, not {pages:,}.")


def warn_if_no_templates(found: "Survey") -> None:
    if not any(template.blocks for template in found.templates):
        notice(
            "No repeated menu or sidebar was found, so the file changes no crawl. Give more pages of a site."
        )
