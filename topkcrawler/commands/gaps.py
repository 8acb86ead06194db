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
        shared.add_library_flag(parser)
        shared.add_rival_flag(parser)
        shared.add_selection_flags(parser)
        shared.add_aliases_flag(parser)
        shared.add_output_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.gaps import Gap, gaps
        from topkcrawler.library.results import nearest_name
        from topkcrawler.library.tables import row_table

        name = shared.joined(args[:1], "a name", self.example)
        with shared.open_library(opts, self.settings) as library:
            selection = shared.selection(args[1:], opts, self.settings)
            found = gaps(
                library, name, selection, shared.read_aliases(library, opts, self.settings), opts.rivals
            )
            if not found.lists:
                query = selection.query
                shared.notice(shared.no_match(library, query) if query else shared.no_mention(library, name))
            elif not found.listed_in and (meant := nearest_name(library, name)):
                shared.notice(f"No list names “{name}”. Did you mean “{meant}”?")
        if opts.output:
            shared.save_table(opts.output, *row_table(Gap, found.rows))
        for gap in found.rows:
            if opts.json:
                cli.print_row(asdict(gap))
            elif not opts.output:
                byline = (", ".join(gap.authors), (gap.modified or gap.published or "")[:10])
                lines = (
                    address(gap) or gap.id,
                    " · ".join(filter(None, (*byline, *gap_notes(gap)))),
                    f"lists {', '.join(gap.rivals)}",
                )
                print(
                    *map(cli.printable, (gap.title, *(f"  {line}" for line in lines if line))), "", sep="\n"
                )
        if found.lists:
            shared.notice(
                f"{counted(len(found.rows), 'gap')}. {name} is in {found.listed_in:,} of "
                f"{counted(found.lists, 'list')}. Its rivals: {', '.join(found.rivals) or 'none'}."
            )
