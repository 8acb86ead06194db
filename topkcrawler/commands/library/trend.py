"""`trend`: a brand at each check."""

import argparse
from dataclasses import asdict

from topkcrawler import cli
from topkcrawler.commands import _library as shared
from topkcrawler.page.text import clipped


class Command(cli.Command):
    summary = "Show a brand's share of voice at each check, beside its rivals'"
    usage = "[options] NAME [QUERY]"
    example = "topkcrawler trend Pipedrive crm --since 2026-01-01"

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        shared.add_market_flags(parser)
        shared.add_since_flag(parser, "leave out the checks before that day")
        shared.add_output_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.brands.trend_points import trend, trend_table

        with shared.open_market(args, opts, self.settings, self.example) as market:
            points = trend(market, opts.since)
        if opts.output:
            shared.save_table(opts.output, *trend_table(points))
        if opts.json:
            for point in points:
                cli.print_row(asdict(point))
        elif points and not opts.output:
            header = [
                "Check",
                "Share",
                "Sites",
                "Best rank",
                "Firsts",
                *(clipped(name, 20) for name in points[0].rivals),
            ]
            lines = [
                [
                    point.at[:16].replace("T", " "),
                    f"{point.share:.0%}",
                    f"{point.sites} of {point.voting_sites}",
                    str(point.best_rank or "–"),
                    str(point.firsts),
                    *(f"{share:.0%}" for share in point.rivals.values()),
                ]
                for point in points
            ]
            shared.print_table([header, *lines], "<".ljust(len(header), ">"))
        if market.lists and len(points) < 2:
            shared.notice("A trend needs two checks or more. `refresh` makes one.")
