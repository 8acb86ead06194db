"""`refresh`: fetches the library's lists again."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.commands import _library as shared
from topkcrawler.commands._progress import Progress
from topkcrawler.errors import TopKError
from topkcrawler.library.display import counted

if TYPE_CHECKING:
    from topkcrawler.tracking.list_check import Checked


class Command(cli.Command):
    summary = "Fetch the library's lists again, and tell which are gone"
    usage = "[options] [QUERY]"
    example = "topkcrawler refresh crm"

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--discover", action="store_true", help="also crawl the library's earlier seeds, for new articles"
        )
        shared.add_library_flag(parser)
        shared.add_output_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.tracking.refresh_spider import refresh

        query, path = " ".join(args).strip(), shared.library_path(opts, self.settings)
        with Progress() as progress:
            found, failure, errors = refresh(
                path, query, self.settings, opts.discover, lambda step: progress.show(str(step))
            )
        _print(found, query, opts)
        for error in errors:
            shared.notice(error)
        if failure:
            raise TopKError(failure)


def _print(found: "list[Checked]", query: str, opts: argparse.Namespace) -> None:
    from topkcrawler.library.row_tables import row_table
    from topkcrawler.tracking.list_check import Checked, tally

    if opts.output:
        shared.save_table(opts.output, *row_table(Checked, found))
    if not found:
        shared.notice(f"No list matches “{query}”." if query else "The library has no list yet.")
        return
    if opts.json:
        for checked in found:
            cli.print_row(asdict(checked))
    elif not opts.output:
        lines = [
            [each.state, each.url or each.title, each.reason * (each.state in ("gone", "unchecked"))]
            for each in found
        ]
        shared.print_table(lines, "<<<")
    shared.notice(f"{counted(len(found), 'list')}: {tally(found)}. `changes --last --all` says what changed.")
