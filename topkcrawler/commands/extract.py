"""`extract`: one page's list, or why it has none."""

import argparse
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from topkcrawler import cli
from topkcrawler.errors import TopKError
from topkcrawler.items import TopKList

if TYPE_CHECKING:
    from topkcrawler.crawl.extract_spider import Finding, Target


class _Answer(NamedTuple):
    """What is kept of a Finding until its turn to be printed. The page's tree is not."""

    place: int
    record: TopKList | None
    lines: list[str]


class Command(cli.Command):
    summary = "Print the list of a page, or why it has none"
    usage = "[options] FILE|URL..."
    example = "topkcrawler extract best-laptops.html --explain"

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--explain",
            action="store_true",
            help="also show how the title was read, and the best candidates with their features",
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.commands._explanation import explanation, outcome
        from topkcrawler.crawl.extract_spider import read_target

        if not args:
            raise cli.WrongUsage(f"Name a saved page or a URL. Example: {self.example}")
        answers: list[_Answer] = []

        def keep(finding: "Finding") -> None:
            lines = [] if opts.json and finding.record and not opts.explain else outcome(finding)
            answers.append(
                _Answer(finding.place, finding.record, lines + explanation(finding) * opts.explain)
            )

        problem = self._run_crawl(list(dict.fromkeys(map(read_target, args))), keep)
        for count, answer in enumerate(sorted(answers, key=lambda answer: answer.place)):
            if opts.json and answer.record:
                cli.print_row(answer.record.to_dict())
            if answer.lines:
                text = "\n".join(map(cli.printable, answer.lines))
                print(f"\n{text}" if count else text, file=sys.stderr if opts.json else sys.stdout)
        if problem or not answers:
            raise TopKError(
                problem or "There is no HTML page in it. A crawl with TOPK_REPORT lists what there is."
            )

    def _run_crawl(self, targets: "list[Target]", keep: "Callable[[Finding], None]") -> str | None:
        """Run the crawl, and say what went wrong in it."""
        from scrapy.crawler import AsyncCrawlerProcess
        from scrapy.settings import SETTINGS_PRIORITIES

        from topkcrawler.crawl.extract_spider import ExtractSpider
        from topkcrawler.crawl.outcomes import ERRORS, LIMIT
        from topkcrawler.extensions.summary import counted
        from topkcrawler.fatal import fatal_error
        from topkcrawler.outcomes import Outcome

        if self.settings.getpriority("LOG_LEVEL") != SETTINGS_PRIORITIES["cmdline"]:
            self.settings.setdict({"LOG_LEVEL": "WARNING", "LOG_FORMAT": "%(message)s"}, priority="cmdline")
        process = AsyncCrawlerProcess(self.settings)
        crawler = process.create_crawler(ExtractSpider)
        crawl = process.crawl(crawler, targets, keep)
        process.start()
        if crawl.done() and not crawl.cancelled() and (error := crawl.exception()):
            raise error
        stats = crawler.stats.get_stats()
        if stats.get("finish_reason") != "finished":
            return fatal_error(crawler) or "Stopped before the end."
        unread = (outcome.stat for outcome in (Outcome.FAILED, Outcome.BLOCKED, Outcome.SKIPPED))
        causes = (*unread, LIMIT, ERRORS, "spider_exceptions/count")
        if failures := sum(count for name, count in stats.items() if name.startswith(causes)):
            return f"{counted(failures, 'page')} could not be read. The lines above say why."
        return None
