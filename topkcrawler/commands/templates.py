"""`templates`: groups pages by the template that made them."""

import argparse
import os
import re
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.cli import flag
from topkcrawler.commands import _clusters as output
from topkcrawler.commands._output import Progress, notice, writing
from topkcrawler.commands.library import _shared as shared
from topkcrawler.errors import InputError
from topkcrawler.templates import DEFAULT_METHOD, METHOD_NAMES

if TYPE_CHECKING:
    from topkcrawler.page.document import Page
    from topkcrawler.templates.clustering import Clustering
    from topkcrawler.templates.collection import Collection
    from topkcrawler.templates.survey import Content, Survey

_LOGIN = re.compile(r"//[^/\s]*@")


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the name is empty")
    return Path(text).expanduser()


class Command(cli.Command):
    summary = "Group pages by template, and separate each template from the content"
    usage = "[options] SOURCE..."
    example = "topkcrawler templates example.com --report templates.html --save templates.json"
    flags = (
        flag("--method", choices=METHOD_NAMES, default=DEFAULT_METHOD, help=f"default: {DEFAULT_METHOD}"),
        flag(
            "--compare", action="store_true", help="run all four methods, and print clusters, cost and time"
        ),
        flag("--report", metavar="FILE", type=_path, help="write an HTML page on the methods and templates"),
        flag("--content", metavar="DIR", type=_path, help="write each page's text without its template"),
        flag("--save", metavar="FILE", type=_path, help="keep the templates, for TOPK_TEMPLATES"),
        flag("--library", metavar="FILE", nargs="?", const="", help="store clusters, costs and times there"),
        flag("--depth", metavar="N", type=cli.whole_number, help="links to follow from a URL (default: 2)"),
        flag(
            "--max-pages",
            metavar="N",
            type=cli.whole_number,
            help="linked pages for each site (default: 1000)",
        ),
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.templates.cluster_report import render
        from topkcrawler.templates.collection import Collection
        from topkcrawler.templates.content_names import content_names
        from topkcrawler.templates.template_file import SavedTemplates

        source = ", ".join(args)
        if not source.strip():
            raise cli.WrongUsage(f"Name a URL, a folder of pages or a WARC file. Example: {self.example}")
        shown = _LOGIN.sub("//", source)
        _check_source(source, opts)
        _check_outputs(opts)
        with ExitStack() as stack:
            storing = opts.library is not None or self.settings.get("TOPK_LIBRARY")
            library = stack.enter_context(shared.open_library(self.settings, True)) if storing else None
            collection = stack.enter_context(Collection())
            with Progress() as progress:
                self._read(source, collection, opts, progress)
                urls = [member.url for member in collection.members]
                files = [opts.content / name for name in content_names(urls)] if opts.content else []
                runs = _cluster(collection, opts, progress)
                needs_content = not opts.compare or opts.content or opts.save or opts.report
                found = _survey(collection, runs[opts.method], files, progress) if needs_content else None
            output.warn_of_limits(len(collection), runs, compared=opts.compare or opts.report)
            if files:
                notice(f"Wrote the content of each page to {opts.content}.")
            if found and opts.save:
                with writing(opts.save) as file:
                    file.write(SavedTemplates(found.templates).to_json())
                output.warn_if_no_templates(found)
            if found and opts.report:
                with writing(opts.report) as file:
                    file.write(render(shown, collection, found, [*runs.values()]).encode(errors="replace"))
            if library is not None:
                for run in runs.values():
                    clusters = {url: run.labels[page] for page, url in enumerate(urls)}
                    library.store_template_run(shown, run.method, run.cost, run.seconds, clusters)
        if opts.compare:
            output.print_comparison([*runs.values()], opts.json)
        elif found and opts.json:
            output.print_rows(found, urls, files)
        elif found:
            output.print_clusters(found, urls)

    def _read(
        self, source: str, collection: "Collection", opts: argparse.Namespace, progress: Progress
    ) -> None:
        from topkcrawler.crawl.templates_spider import collect_pages
        from topkcrawler.templates.clustering import check_size

        def receive(url: str, page: "Page") -> None:
            collection.add(url, page)
            check_size(opts.method, len(collection))
            progress.show(f"Reading pages: {len(collection):,}")

        given = {name: value for name in ("depth", "max_pages") if (value := getattr(opts, name)) is not None}
        collect_pages(source, receive, self.settings, **given)
        if not len(collection):
            raise InputError("The source gave no HTML page. Name a URL, a folder of pages or a WARC file.")


def _check_source(source: str, opts: argparse.Namespace) -> None:
    """Refuse a bad source, or too many saved pages, before reading any."""
    from topkcrawler.crawl.archives.entries import saved_entries
    from topkcrawler.crawl.seeds.seed_values import read_seeds, split_seeds
    from topkcrawler.templates.clustering import METHODS, check_size

    seeds = read_seeds(split_seeds(source))
    if limit := METHODS[opts.method].most_pages:
        pages = (entry for entry in saved_entries(seeds.saved) if not entry.why_no_page)
        check_size(opts.method, sum(1 for _ in islice(pages, limit + 1)))
    for path in filter(None, (opts.report, opts.save)):
        if path.resolve() in seeds.saved:
            raise InputError(f"{path} is one of the sources. Write to another file.")


def _check_outputs(opts: argparse.Namespace) -> None:
    """A mistake in these must not come to light only after a long crawl."""
    files = [path for path in (opts.report, opts.save) if path]
    if len({path.resolve() for path in files}) < len(files):
        raise cli.WrongUsage("--report and --save name the same file. Give each its own.")
    for path in files:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file to write.")
    for folder in filter(None, (opts.content, *(path.parent for path in files))):
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError(
                f"Cannot write in {folder}: {nearest} is no folder, or is read-only. Name another."
            )


def _cluster(
    collection: "Collection", opts: argparse.Namespace, progress: Progress
) -> "dict[str, Clustering]":
    from topkcrawler.templates.clustering import METHODS, cluster

    matrix = collection.matrix()
    runs = {}
    for name in METHODS if opts.compare or opts.report else [opts.method]:
        if METHODS[name].takes(len(matrix)):
            progress.start(f"Clustering {len(matrix):,} pages by {name}")
            runs[name] = cluster(matrix, name)
    return runs


def _survey(
    collection: "Collection", clustering: "Clustering", files: list[Path], progress: Progress
) -> "Survey":
    from topkcrawler.templates.survey import survey

    done = 0

    def receive(content: "Content") -> None:
        nonlocal done
        done += 1
        progress.show(f"Separating the content: {done:,} of {len(collection):,}")
        if files:
            files[content.page].write_text(content.text, encoding="utf-8")

    if files:
        files[0].parent.mkdir(parents=True, exist_ok=True)
    return survey(collection, clustering, receive)
