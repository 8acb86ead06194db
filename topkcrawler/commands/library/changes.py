"""`changes`: who entered, left or moved between crawls."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.commands import _library as shared
from topkcrawler.library.display import by_list, change_label, counted, period
from topkcrawler.page.text import clipped

if TYPE_CHECKING:
    from topkcrawler.library.list_changes import Change


class Command(cli.Command):
    summary = "Show who entered, left or moved between crawls"
    usage = "[options] [QUERY or NAME]"
    example = "topkcrawler changes crm --since 2026-01-01"

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        shared.add_library_flag(parser)
        shared.add_since_flag(parser)
        parser.add_argument("--last", action="store_true", help="only what the latest check found")
        parser.add_argument("--all", action="store_true", help="also prices, and lists that are new or gone")
        shared.add_aliases_flag(parser)
        shared.add_output_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.list_changes import Change
        from topkcrawler.library.row_tables import row_table

        if opts.last and opts.since:
            raise cli.WrongUsage("Give --last or --since, not both.")
        with shared.open_answers(opts, self.settings) as answers:
            everything = answers.changes(" ".join(args), opts.since, everything=True, last=opts.last)
            unknown = None if everything else answers.unknown(" ".join(args))
        found = [change for change in everything if opts.all or change.is_of_rank]
        if opts.output:
            shared.save_table(opts.output, *row_table(Change, found))
        if unknown:
            shared.notice(str(unknown))
        elif not found:
            advice = "" if everything else " `refresh` fetches the lists again."
            when = " in the latest check" * opts.last
            shared.notice(f"{'Nothing' if opts.all else 'No ranking'} has changed{when}.{advice}")
        elif opts.json:
            for change in found:
                cli.print_row(asdict(change))
        elif not opts.output:
            for of_one_list in by_list(found):
                _print(of_one_list)
        if more := len(everything) - len(found):
            shared.notice(
                f"--all shows {counted(more, 'more change')}: prices, and lists that are new or gone."
            )


def _print(found: list["Change"]) -> None:
    first = found[0]
    print(cli.printable(first.title))
    print(cli.printable(f"{first.url or first.id}  ({period(first)})"))
    lines = [["", change_label(change), clipped(change.name or "", 60), change.summary] for change in found]
    shared.print_table(lines, "<<<<")
    print()
