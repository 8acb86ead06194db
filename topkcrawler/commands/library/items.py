"""`items`: one table of the lists' items."""

import argparse
from dataclasses import asdict
from itertools import chain, islice

from topkcrawler import cli
from topkcrawler.commands._output import notice, print_table, writing
from topkcrawler.commands.library import _shared as shared
from topkcrawler.library.display import item_price, item_rating
from topkcrawler.library.row_tables import row_table, write_parquet
from topkcrawler.page.text import clipped

_ROWS_PRINTED = 200


class Command(cli.Command):
    summary = "Give one row for each item, with one name for each product"
    usage = "[options] [QUERY]"
    example = "topkcrawler items crm -o crm.parquet"
    flags = (*shared.SELECTION, shared.output_flag(".csv", ".xlsx", ".parquet"))

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.item_table import ItemRow

        with shared.open_answers(opts, self.settings) as answers:
            selection = answers.selection(" ".join(args), opts.added, opts.removed)
            found = answers.items(selection)
            if not (first := list(islice(found, _ROWS_PRINTED + 1))):
                notice(shared.no_match(answers.library, selection.query))
            rows = chain(first, found)
            if opts.output and opts.output.suffix.lower() == ".parquet":
                with writing(opts.output) as file:
                    write_parquet(file, ItemRow, rows)
            elif opts.output:
                shared.save_table(opts.output, *row_table(ItemRow, rows))
            if opts.json:
                for row in answers.items(selection) if opts.output else rows:
                    cli.print_row(asdict(row))
        if first and not (opts.json or opts.output):
            lines = [
                [
                    clipped(row.thing, 40),
                    str(row.rank) if row.ranked else "•",
                    item_price(row),
                    item_rating(row),
                    row.site or "saved page",
                    clipped(row.title, 50),
                ]
                for row in first[:_ROWS_PRINTED]
            ]
            print_table([["Thing", "Rank", "Price", "Rating", "Site", "List"], *lines], "<>>><<")
            if len(first) > _ROWS_PRINTED:
                notice(f"These are the first {_ROWS_PRINTED} items. -o and --json give them all.")
