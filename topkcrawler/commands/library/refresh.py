"""`refresh`: fetches the library's lists again."""

import argparse
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.cli import flag
from topkcrawler.commands._output import Progress, notice, print_table
from topkcrawler.commands.library import _shared as shared
from topkcrawler.errors import TopKError
from topkcrawler.library.display import counted
from topkcrawler.library.row_tables import row_table

if TYPE_CHECKING:
    from topkcrawler.tracking.list_check import Checked


class Command(cli.Command):
    summary = "Fetch the library's lists again, and tell which are gone"
    usage = "[options] [QUERY]"
    example = "topkcrawler refresh crm"
    flags = (
        flag(
            "--discover", action="store_true", help="also crawl the library's earlier seeds, for new articles"
        ),
        shared.LIBRARY,
        shared.OUTPUT,
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.tracking.list_check import Checked, tally
        from topkcrawler.tracking.refresh_spider import refresh

        query, path = " ".join(args).strip(), shared.library_path(self.settings)
        with Progress() as progress:
            found, failure, errors = refresh(
                path, query, self.settings, opts.discover, lambda step: progress.show(str(step))
            )
        shared.output(opts, found, row_table(Checked, found), _print)
        if found:
            notice(
                f"{counted(len(found), 'list')}: {tally(found)}. `changes --last --all` says what changed."
            )
        else:
            notice(f"No list matches “{query}”." if query else "The library has no list yet.")
        for error in errors:
            notice(error)
        if failure:
            raise TopKError(failure)


def _print(found: "list[Checked]") -> None:
    lines = [
        [each.state, each.url or each.title, each.reason * (each.state in ("gone", "unchecked"))]
        for each in found
    ]
    print_table(lines, "<<<")
