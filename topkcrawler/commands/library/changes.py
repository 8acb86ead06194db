"""`changes`: who entered, left or moved between crawls."""

import argparse
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.cli import flag
from topkcrawler.commands._output import notice, print_table
from topkcrawler.commands.library import _shared as shared
from topkcrawler.library.display import counted
from topkcrawler.library.row_tables import row_table
from topkcrawler.page.text import clipped

if TYPE_CHECKING:
    from topkcrawler.library.list_changes import Change


class Command(cli.Command):
    summary = "Show who entered, left or moved between crawls"
    usage = "[options] [QUERY or NAME]"
    example = "topkcrawler changes crm --since 2026-01-01"
    flags = (
        shared.LIBRARY,
        shared.SINCE,
        flag("--last", action="store_true", help="only what the latest check found"),
        flag("--all", action="store_true", help="also prices, and lists that are new or gone"),
        shared.ALIASES,
        shared.OUTPUT,
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.list_changes import Change

        if opts.last and opts.since:
            raise cli.WrongUsage("Give --last or --since, not both.")
        with shared.open_answers(opts, self.settings) as answers:
            everything = answers.changes(" ".join(args), opts.since, everything=True, last=opts.last)
            unknown = None if everything else answers.unknown(" ".join(args))
        found = [change for change in everything if opts.all or change.is_of_rank]
        shared.output(opts, found, row_table(Change, found), _print)
        if unknown:
            notice(str(unknown))
        elif not found:
            advice = "" if everything else " `refresh` fetches the lists again."
            when = " in the latest check" * opts.last
            notice(f"{'Nothing' if opts.all else 'No ranking'} has changed{when}.{advice}")
        if more := len(everything) - len(found):
            notice(f"--all shows {counted(more, 'more change')}: prices, and lists that are new or gone.")


def _print(changes: list["Change"]) -> None:
    from topkcrawler.library.list_changes import by_list

    for group in by_list(changes):
        first = group[0]
        print(cli.printable(first.title))
        print(cli.printable(f"{first.url or first.id}  ({first.period})"))
        print_table([["", each.label, clipped(each.name or "", 60), each.summary] for each in group], "<<<<")
        print()
