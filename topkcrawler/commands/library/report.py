"""`report`: one file on where a brand stands."""

import argparse
from pathlib import Path

from topkcrawler import cli
from topkcrawler.cli import flag
from topkcrawler.commands._output import notice, writing
from topkcrawler.commands.library import _shared as shared


class Command(cli.Command):
    summary = "Write a page or a workbook on where a brand stands"
    usage = "[options] NAME [QUERY] -o FILE"
    example = "topkcrawler report Pipedrive crm -o pipedrive.html"
    prints_rows = False
    flags = (
        flag("-o", "--output", metavar="FILE", type=Path, help="an .html or .xlsx file to replace"),
        *shared.MARKET,
        shared.SINCE,
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.tracking.report.html_report import report_page
        from topkcrawler.tracking.report.standing import Standing
        from topkcrawler.tracking.report.workbook import report_workbook

        forms = {".html": report_page, ".htm": report_page, ".xlsx": report_workbook}
        if not (write := forms.get(opts.output.suffix.lower()) if opts.output else None):
            raise cli.WrongUsage(f"Name an .html or .xlsx file with -o. Example: {self.example}")
        with shared.open_market(args, opts, self.settings, self.example) as market:
            found = Standing(market, opts.since)
        with writing(opts.output) as file:
            file.write(write(found))
        if not (market.own_row or market.unknown_names):
            notice(f"None of the lists that vote names “{market.brand.name}”.")
