"""`gaps`: the lists that name a brand's rivals, but not the brand."""

import argparse
from dataclasses import asdict

from topkcrawler import cli
from topkcrawler.commands import _library as shared
from topkcrawler.library.display import address, counted, gap_notes


class Command(cli.Command):
    summary = "Show the lists that name a brand's rivals, but not the brand"
    usage = "[options] NAME [QUERY]"
    example = "topkcrawler gaps Pipedrive crm --rival HubSpot --rival Salesforce"

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        shared.add_market_flags(parser)
        shared.add_output_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.brands.find_gaps import Gap, gaps
        from topkcrawler.library.brands.uncounted import uncounted
        from topkcrawler.library.row_tables import row_table

        with shared.open_market(args, opts, self.settings, self.example) as market:
            found, others = gaps(market), uncounted(market)
        if opts.output:
            shared.save_table(opts.output, *row_table(Gap, found))
        for gap in found:
            if opts.json:
                cli.print_row(asdict(gap))
            elif not opts.output:
                byline = (", ".join(gap.authors), (gap.modified or gap.published or "")[:10])
                lines = (
                    address(gap) or gap.url or gap.id,
                    " · ".join(filter(None, (*byline, *gap_notes(gap)))),
                    f"lists {', '.join(gap.rivals)}",
                )
                print(
                    *map(cli.printable, (gap.title, *(f"  {line}" for line in lines if line))), "", sep="\n"
                )
        if market.lists:
            rivals = ", ".join(rival.name for rival in market.rivals)
            shared.notice(
                f"{counted(len(found), 'gap')}. {market.brand.name} is in {market.listed_in:,} of "
                f"{counted(len(market.lists), 'list')}. Its rivals: {rivals or 'none'}."
            )
        for page in others:
            why = (
                "it is doubtful; see `review`"
                if page.kind == "doubtful"
                else "it has the name only in its text"
            )
            shared.notice(f"Not counted: “{page.title}” ({page.url or page.id}): {why}.")
