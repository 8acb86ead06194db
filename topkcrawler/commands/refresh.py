"""`refresh`: fetches the library's lists again."""

import argparse
from dataclasses import asdict

from topkcrawler import cli
from topkcrawler.commands import _library as shared
from topkcrawler.library.display import counted


class Command(cli.Command):
    summary = "Fetch the library's lists again, and tell which are gone"
    usage = "[options] [QUERY]"
    example = "topkcrawler refresh crm"

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        shared.add_library_flag(parser)
        shared.add_output_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.tables import row_table
        from topkcrawler.tracking.refresh import Check, refresh, tally

        query = shared.optional_query(args, self.settings)
        checks = refresh(shared.library_path(opts, self.settings), query, self.settings)
        if opts.output:
            shared.save_table(opts.output, *row_table(Check, checks))
        if not checks:
            shared.notice(f"No list matches “{query.text}”." if query else "The library has no list yet.")
            return
        if opts.json:
            for check in checks:
                cli.print_row(asdict(check))
        elif not opts.output:
            lines = [
                [check.state, check.url or check.title, check.reason * (check.state in ("gone", "unchecked"))]
                for check in checks
            ]
            shared.print_table(lines, "<<<")
        shared.notice(f"{counted(len(checks), 'list')}: {tally(checks)}. `changes --all` says what changed.")
