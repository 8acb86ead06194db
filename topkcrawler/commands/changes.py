"""`changes`: who entered, left or moved between crawls."""

import argparse
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.commands import _library as shared

if TYPE_CHECKING:
    from topkcrawler.library.changes import Change


class Command(cli.Command):
    summary = "Show who entered, left or moved between crawls"
    usage = "[options] [QUERY]"
    example = "topkcrawler changes crm --since 2026-01-01"

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        shared.add_library_flag(parser)
        parser.add_argument(
            "--since",
            metavar="DATE",
            type=_time,
            help="compare with each list as it stood then (default: each list's latest change)",
        )
        shared.add_aliases_flag(parser)
        shared.add_output_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.changes import Change, changes
        from topkcrawler.library.voting.matrix import row_table

        text = " ".join(args).strip()
        with shared.open_library(opts, self.settings) as library:
            query = shared.query_reader(self.settings).read(text) if text else None
            found = list(changes(library, query, shared.read_aliases(opts, self.settings), opts.since))
        if opts.output:
            shared.save_table(opts.output, *row_table(Change, found))
        if not found:
            shared.notice("No ranking has changed. Crawl the same pages into this library again later.")
        elif opts.json:
            for change in found:
                cli.print_row(asdict(change))
        elif not opts.output:
            for _, of_one_list in groupby(found, key=lambda change: change.id):
                _print(list(of_one_list))


def _time(text: str) -> str:
    from topkcrawler.library.records import timestamp

    try:
        return timestamp(text)
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"{text!r} is no date of the form 2026-01-31") from None


def _print(found: list["Change"]) -> None:
    first = found[0]
    print(cli.printable(first.title))
    print(cli.printable(f"{first.url or first.id}  ({first.before_at[:10]} → {first.after_at[:10]})"))
    lines = [
        [
            "",
            change.direction,
            shared.clipped(change.name, 60),
            str(change.before or "–"),
            "→",
            str(change.after or "–"),
        ]
        for change in found
    ]
    shared.print_table(lines, "<<<><>")
    print()
