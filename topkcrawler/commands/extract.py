"""`extract`: one page's list, or why it has none."""

import argparse
import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from topkcrawler import cli
from topkcrawler.commands._output import notice
from topkcrawler.errors import TopKError
from topkcrawler.items import TopKList
from topkcrawler.library.display import counted

if TYPE_CHECKING:
    from topkcrawler.crawl.extract_spider import Finding, Target
    from topkcrawler.library.storage.identity import Article


class _Answer(NamedTuple):
    """What is kept of a Finding until its turn to be printed. The page's tree is not."""

    place: int
    record: TopKList | None
    lines: list[str]


class Command(cli.Command):
    summary = "Print the list of a page, or why it has none"
    usage = "[options] FILE|URL..."
    example = "topkcrawler extract best-laptops.html --explain"
    flags = (
        cli.flag(
            "--explain",
            action="store_true",
            help="also show how the title was read, and the best candidates with their features",
        ),
        cli.flag(
            "--library",
            metavar="FILE",
            help="use its decisions, and store the list and any decision in it (default: TOPK_LIBRARY)",
        ),
    )
    exclusive_flags = (
        cli.flag(
            "--item",
            dest="names",
            metavar="NAME",
            nargs="+",
            action="extend",
            help="take the likeliest list that has these names, and print an item_css for it",
        ),
        cli.flag("--no-list", action="store_true", help="decide that the page has no list"),
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.commands._explanation import explanation, outcome
        from topkcrawler.crawl.extract_spider import read_target
        from topkcrawler.library.review.queue import article_of

        if not args:
            raise cli.WrongUsage(f"Name a saved page or a URL. Example: {self.example}")
        examples = [] if opts.no_list else opts.names
        self._configure(opts, examples is not None, len(args))
        answers: list[_Answer] = []
        decided: list[Article] = []

        def keep(finding: "Finding") -> None:
            lines = [] if opts.json and finding.record and not opts.explain else outcome(finding)
            if opts.names and finding.record:
                css = finding.item_css
                lines += ["", f"item_css = {json.dumps(css)}" if css else "No item_css fits these items."]
            if finding.item.ranking and finding.item.decision and examples is not None:
                decided.append(article_of(finding.item.ranking))
            answers.append(
                _Answer(finding.place, finding.record, lines + explanation(finding) * opts.explain)
            )

        problem = self._run_crawl(list(dict.fromkeys(map(read_target, args))), keep, examples)
        if problem and examples and not decided:
            raise TopKError(problem)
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
        if decided and self.settings.get("TOPK_LIBRARY"):
            self._settle_site(decided[0])

    def _configure(self, opts: argparse.Namespace, decides: bool, pages: int) -> None:
        # One page at a terminal should not trigger the webhook.
        self.settings.set("TOPK_WEBHOOK_URL", "", "cmdline")
        if not decides:
            return
        if pages > 1:
            raise cli.WrongUsage("--item and --no-list are about one page. Name only one.")
        if opts.no_list and not self.settings.get("TOPK_LIBRARY"):
            raise cli.WrongUsage("--no-list stores a decision, so it needs --library FILE.")
        # The spider then takes the page whatever its title.
        self.settings["DOWNLOADER_MIDDLEWARES"]["topkcrawler.middlewares.TitleGate"] = None
        self.settings["ITEM_PIPELINES"]["topkcrawler.crawl.extract_spider.ExamplesPipeline"] = 239

    def _settle_site(self, article: "Article") -> None:
        from topkcrawler.crawl.library_opener import reviewer_from
        from topkcrawler.library.review.decisions import decision_on
        from topkcrawler.library.review.learning import settled_by
        from topkcrawler.library.store import Library

        with Library.open(self.settings["TOPK_LIBRARY"]) as library:
            page_id = library.list_id(article) or article.id
            if not (decision := decision_on(library, page_id)):
                raise TopKError(
                    "The decision was not stored, since the page is a later one of its list or was cut off."
                )
            reviewer = reviewer_from(self.settings)
            reviewer.settle_site_of(library, page_id)
            settled = len(settled_by(library, decision.number))
        also = f" That also settled {counted(settled, 'page')} of this site." if settled else ""
        if reviewer.reopened:
            also += (
                f" It took back {counted(len(reviewer.reopened), 'list')} that earlier decisions had settled."
            )
            also += " `topkcrawler review` shows what waits again."
        notice(f"Stored the decision in {library.path}.{also}")

    def _run_crawl(
        self, targets: "list[Target]", keep: "Callable[[Finding], None]", examples: list[str] | None
    ) -> str | None:
        """Run the crawl, and say what went wrong in it."""

        from topkcrawler.crawl.extract_spider import ExtractSpider
        from topkcrawler.crawl.page_results import ERRORS, LIMIT
        from topkcrawler.crawl.shared import run_quietly
        from topkcrawler.fatal import fatal_error
        from topkcrawler.outcomes import Outcome

        crawler = run_quietly(ExtractSpider, self.settings, targets, keep, examples)
        stats = crawler.stats.get_stats()
        if stats.get("finish_reason") != "finished":
            return fatal_error(crawler) or "Stopped before the end."
        unread = (outcome.stat for outcome in (Outcome.FAILED, Outcome.BLOCKED, Outcome.SKIPPED))
        causes = (*unread, LIMIT, ERRORS, "spider_exceptions/count")
        if failures := sum(count for name, count in stats.items() if name.startswith(causes)):
            return f"{counted(failures, 'page')} could not be read. The lines above say why."
        return None
