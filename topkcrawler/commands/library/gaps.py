"""`gaps`: the lists that name a brand's rivals, but not the brand."""

import argparse
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.commands._output import notice
from topkcrawler.commands.library import _shared as shared
from topkcrawler.library.display import address, counted
from topkcrawler.library.row_tables import row_table

if TYPE_CHECKING:
    from topkcrawler.library.brands.find_gaps import Gap


class Command(cli.Command):
    summary = "Show the lists that name a brand's rivals, but not the brand"
    usage = "[options] NAME [QUERY]"
    example = "topkcrawler gaps Pipedrive crm --rival HubSpot --rival Salesforce"
    flags = (*shared.MARKET, shared.OUTPUT)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.brands.find_gaps import Gap, gaps
        from topkcrawler.library.brands.uncounted import uncounted

        with shared.open_market(args, opts, self.settings, self.example) as market:
            found, others = gaps(market), uncounted(market)
        shared.output(opts, found, row_table(Gap, found), _print)
        if market.lists:
            rivals = ", ".join(rival.name for rival in market.rivals)
            notice(
                f"{counted(len(found), 'gap')}. {market.brand.name} is in {market.listed_in:,} of "
                f"{counted(len(market.lists), 'list')}. Its rivals: {rivals or 'none'}."
            )
        for page in others:
            why = (
                "it is doubtful; see `review`"
                if page.kind == "doubtful"
                else "it has the name only in its text"
            )
            notice(f"Not counted: “{page.title}” ({page.url or page.id}): {why}.")


def _print(gaps: "list[Gap]") -> None:
    for gap in gaps:
        byline = (", ".join(gap.authors), (gap.modified or gap.published or "")[:10], *gap.notes)
        lines = (
            address(gap) or gap.url or gap.id,
            " · ".join(filter(None, byline)),
            f"lists {', '.join(gap.rivals)}",
        )
        print(*map(cli.printable, (gap.title, *(f"  {line}" for line in lines if line))), "", sep="\n")
