import argparse
import gc
import logging
import sys
from pathlib import Path

from scrapy import Spider, signals
from scrapy.commands import BaseRunSpiderCommand
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import default_settings

from topkcrawler import cli
from topkcrawler.addon import EXPORTERS
from topkcrawler.cli import WrongUsage
from topkcrawler.errors import TopKError
from topkcrawler.fatal import fatal_error

# A crawl may end at a limit that the user set with a CLOSESPIDER_ setting.
_NORMAL_ENDS = ("finished", "closespider_")


class Command(cli.Command, BaseRunSpiderCommand):
    """Scrapy's own commands exit with 0 after a full disk, a failed start or a mistyped flag."""

    summary = "Run a spider of the project, by name"
    usage = "SPIDER [-a seeds=SEEDS] [-a query=WORDS] [-a depth=N] [-a max_pages=N] [-a shard=I/N] [-o FEED]"
    example = "topkcrawler crawl seeds -a seeds=example.com -o lists.jsonl"
    prints_rows = False

    def spider_class(self, argument: str, process: AsyncCrawlerProcess) -> type[Spider]:
        """The spider that the command's one argument names."""
        names = process.spider_loader.list()
        if argument not in names:
            raise WrongUsage(f"There is no spider {argument!r}. The spiders are {', '.join(sorted(names))}.")
        return process.spider_loader.load(argument)

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        # In a user's own project, the add-on brings this format only after Scrapy has checked the endings.
        self.settings["FEED_EXPORTERS"].setdefault("xlsx", EXPORTERS["xlsx"])
        formats = self.settings.getwithbase("FEED_EXPORTERS")
        for feeds in filter(None, (opts.output, opts.overwrite_output)):
            # Scrapy knows a format's ending in lower case only.
            for place, feed in enumerate(feeds):
                if (ending := Path(feed).suffix[1:]) not in formats and ending.lower() in formats:
                    feeds[place] = f"{feed}:{ending.lower()}"
        try:
            super().process_options(args, opts)
        except UsageError as error:
            print(f"error: {error}", file=sys.stderr)
            sys.exit(2)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.crawl.seeds.arguments import ArgumentError
        from topkcrawler.crawl.spider import keep_addon
        from topkcrawler.extensions.logs import Redactor, silence_startup_log

        if len(args) != 1:
            raise WrongUsage(f"Name one spider, and give its arguments with -a. Example: {self.example}")
        self._check_settings()
        silence_startup_log(self.settings)
        self.crawler_process = process = AsyncCrawlerProcess(self.settings)
        crawler = self._create_crawler(self.spider_class(args[0], process))
        keep_addon(crawler.settings)
        crawler.signals.connect(_freeze_startup_objects, signals.engine_started)
        crawl = process.crawl(crawler, **opts.spargs)
        process.start()
        if not crawl.done() or crawl.cancelled():
            raise TopKError("The crawl was stopped before its end.")
        if isinstance(error := crawl.exception(), ArgumentError):
            raise WrongUsage(str(error))
        if error is not None:
            raise error
        if problem := _problem(crawler):
            raise TopKError(Redactor(self.settings).redact(problem))

    def _check_settings(self) -> None:
        """Scrapy would end with a traceback, at the moment when it first needs the value."""
        given = {name for name in self.settings if self.settings.getpriority(name)}
        for name, default in vars(default_settings).items():
            if (
                isinstance(default, int | float)
                and name in given
                and isinstance(value := self.settings[name], str)
            ):
                kind, read = (
                    ("True or False", self.settings.getbool)
                    if isinstance(default, bool)
                    else ("a number", self.settings.getfloat)
                )
                try:
                    read(name)
                except ValueError:
                    raise WrongUsage(f"The setting {name} must be {kind}, not {value!r}.") from None
        if (
            isinstance(level := self.settings["LOG_LEVEL"], str)
            and level not in logging.getLevelNamesMapping()
        ):
            raise WrongUsage(f"The log level must be DEBUG, INFO, WARNING or ERROR, not {level!r}.")


def _freeze_startup_objects() -> None:
    """Many old objects make full collections rare, and only those free finished pages' trees."""
    gc.freeze()
    gc.collect()


def _problem(crawler: Crawler) -> str | None:
    if fatal := fatal_error(crawler):
        return fatal
    reason = str(crawler.stats.get_value("finish_reason"))
    if reason == "shutdown":
        resume = (
            "Run the same command to go on."
            if crawler.settings["JOBDIR"]
            else "-s JOBDIR=DIR makes one resumable."
        )
        return f"The crawl was stopped before its end. {resume}"
    return None if reason.startswith(_NORMAL_ENDS) else f"The crawl ended early ({reason}). The log says why."
