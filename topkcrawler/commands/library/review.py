"""`review`: the pages that wait for a person, and the decided ones as training data."""

import argparse
import asyncio
import shlex
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.statscollectors import StatsCollector

from topkcrawler import cli
from topkcrawler.cli import flag
from topkcrawler.commands._output import notice, print_table
from topkcrawler.commands.library import _shared as shared
from topkcrawler.errors import InputError, TopKError
from topkcrawler.library.display import counted
from topkcrawler.page.text import clipped

if TYPE_CHECKING:
    from topkcrawler.library.store import Library


class Command(cli.Command):
    summary = "List the doubtful pages, have a language model settle them, or export the decided ones"
    usage = "[options]"
    example = "topkcrawler review --export my-labels"
    flags = (shared.LIBRARY,)
    exclusive_flags = (
        flag(
            "--unsure",
            action="store_true",
            help="list the pages that got their answer, but of which the ranker was not sure",
        ),
        flag(
            "--ask",
            action="store_true",
            help="have the language model at TOPK_LLM_URL settle them, with no crawl",
        ),
        flag("--export", metavar="DIR", type=Path, help="write the decided pages there, for `train ranker`"),
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if args:
            raise cli.WrongUsage(f"review takes no argument. Example: {self.example}")
        with shared.open_library(self.settings) as library:
            if opts.export:
                _export(library, opts.export.expanduser(), opts.json)
            elif opts.ask:
                asyncio.run(_ask(library, self.settings, opts.json))
            else:
                _list(library, "unsure" if opts.unsure else "doubtful", opts.json)


def _list(library: "Library", queue: str, as_json: bool) -> None:
    from topkcrawler.library.review.queue import queued

    pages = queued(library, queue)
    if not pages:
        notice(f"No page is {queue}. A crawl with TOPK_LIBRARY keeps those that are.")
    elif as_json:
        for page in pages:
            cli.print_row(asdict(page))
    else:
        rows = [[f"{p.confidence:.2f}", p.state, clipped(p.title, 60), p.url or ""] for p in pages]
        print_table([["Confidence", "State", "Title", "Address"], *rows], "><<<")
        notice(f"Decide them at /review of: topkcrawler serve --library {_word(library.path)}")


async def _ask(library: "Library", settings: Settings, as_json: bool) -> None:
    from topkcrawler.crawl.library_opener import reviewer_from
    from topkcrawler.llm.judge import ModelJudge
    from topkcrawler.llm.replies import LibraryReplies
    from topkcrawler.llm.service import Service
    from topkcrawler.llm.stats import summarise_calls
    from topkcrawler.tracking.asking import ask_model

    if (service := Service.from_settings(settings)) is None:
        raise InputError("--ask needs a language model. Set TOPK_LLM_URL, as docs/review.md shows.")
    reviewer, stats = reviewer_from(settings), StatsCollector(Crawler(Spider))
    judge, judges = ModelJudge(service, [LibraryReplies(library)], stats), Counter[str | None]()
    try:
        async for site in ask_model(library, reviewer, judge):
            for page in site:
                judges[page.decided_by] += 1
                if as_json:
                    cli.print_row(asdict(page))
                else:
                    print(cli.printable(f"{page.outcome:<10} {page.url or page.title}  {page.reason}"))
    finally:
        await judge.close()
    notice(
        f"{counted(judges.total(), 'doubtful page')}: {judges['model']:,} decided by the language model, "
        f"{judges['ranker']:,} settled by its answers on their sites, {judges[None]:,} left."
    )
    for line in summarise_calls(stats.get_stats()):
        notice(f"{line}.")
    if judges and judges[None] == judges.total():
        raise TopKError("The language model settled no page. The lines above say why.")


def _export(library: "Library", folder: Path, as_json: bool) -> None:
    from topkcrawler.library.review.export import LABELS, PAGES, export

    done, labels, pages = export(library, folder), folder / LABELS, folder / PAGES
    if as_json:
        cli.print_row({"labels": str(labels), "pages": str(pages), **done._asdict()})
    elif done.labelled:
        print(f"Wrote {counted(done.labelled, 'decided page')}. Train on them with:")
        print(f"topkcrawler train ranker --labels {_word(labels)} --pages {_word(pages)} --output my-models")
    else:
        notice(f"No decided page to write, so {labels} is empty. Decide pages in `serve`, at /review.")
    if done.without_page:
        notice(f"Left out: {done.without_page:,} decided without their page, as lists from a feed are.")


def _word(path: Path) -> str:
    return shlex.quote(str(path))
