"""`trend`: a brand at each check."""

import argparse
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.commands._output import notice, print_table
from topkcrawler.commands.library import _shared as shared
from topkcrawler.page.text import clipped

if TYPE_CHECKING:
    from topkcrawler.library.brands.trend_points import TrendPoint


class Command(cli.Command):
    summary = "Show a brand's share of voice at each check, beside its rivals'"
    usage = "[options] NAME [QUERY]"
    example = "topkcrawler trend Pipedrive crm --since 2026-01-01"
    flags = (*shared.MARKET, shared.since_flag(help="leave out the checks before that day"), shared.OUTPUT)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.brands.trend_points import trend, trend_table

        with shared.open_market(args, opts, self.settings, self.example) as market:
            points = trend(market, opts.since)
        shared.output(opts, points, trend_table(points), _print)
        if market.lists and len(points) < 2 and not market.is_misspelt:
            notice("A trend needs two checks or more. `refresh` makes one.")


def _print(points: "list[TrendPoint]") -> None:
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
    print_table([header, *lines], "<".ljust(len(header), ">"))
