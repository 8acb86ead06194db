"""`load`: puts feeds into the library."""

import argparse
from collections import Counter
from itertools import chain
from pathlib import Path

from topkcrawler import cli
from topkcrawler.commands._output import notice
from topkcrawler.commands.library import _shared as shared
from topkcrawler.errors import InputError
from topkcrawler.library.display import counted
from topkcrawler.textfiles import STANDARD_INPUT

_BAD_LINES_SHOWN = 100


class Command(cli.Command):
    summary = "Put .jsonl or .json feeds into the library"
    usage = "[options] FEED..."
    example = "topkcrawler load lists.jsonl --library lists.db"
    flags = (shared.LIBRARY,)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if not args:
            raise cli.WrongUsage(f"Name a feed. Example: {self.example}")
        feeds = [STANDARD_INPUT if arg == "-" else Path(arg).expanduser() for arg in args]
        for feed in feeds:
            if feed is not STANDARD_INPUT and (feed.is_dir() or not feed.exists()):
                raise InputError(f"There is no file {feed}. A crawl writes a feed with -o lists.jsonl.")
        for feed in feeds:
            self._load(feed, opts)

    def _load(self, feed: Path, opts: argparse.Namespace) -> None:
        from topkcrawler.library.records import read_records

        self._problems = 0
        records = read_records(feed, self._report)
        first = next(records, None)
        outcomes: Counter[str] = Counter()
        # A file that is no feed leaves no empty library behind.
        if first or not self._problems:
            with shared.open_library(self.settings, create=True) as library:
                outcomes.update(library.add(chain([first] if first else [], records)))
        counts = {name: outcomes[name] for name in ("new", "changed", "known")}
        if opts.json:
            cli.print_row({"feed": cli.printable(str(feed)), **counts, "bad": self._problems})
        else:
            summary = "{new:,} new, {changed:,} changed, {known:,} already in the library".format(**counts)
            left = (
                f"; {counted(self._problems, 'error')} to mend before loading it again"
                if self._problems
                else ""
            )
            print(cli.printable(f"{feed}: {summary}{left}."))

    def _report(self, problem: str) -> None:
        self.exitcode = 1
        self._problems += 1
        if self._problems <= _BAD_LINES_SHOWN:
            notice(f"error: {problem}")
