"""`merge`: one ranking from all the lists that match a query."""

import argparse
import string
from dataclasses import asdict
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.commands import _library as shared
from topkcrawler.web.display import counted

if TYPE_CHECKING:
    from topkcrawler.library.merge import Appearance, Merged
    from topkcrawler.library.voting.matrix import Matrix

_SOURCES_PRINTED = 16


class Command(cli.Command):
    summary = "Merge all the lists that match a query into one ranking"
    usage = "[options] QUERY"
    example = 'topkcrawler merge "website builders" -o builders.xlsx'

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        shared.add_library_flag(parser)
        shared.add_aliases_flag(parser)
        shared.add_limit_flag(parser, "give only the first N things (default: all)")
        shared.add_output_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.merge import merge
        from topkcrawler.library.voting.matrix import FILE_SOURCES, matrix

        text = shared.joined(args, "a query", self.example)
        with shared.open_library(opts, self.settings) as library:
            query = shared.query_reader(self.settings).read(text)
            merged = merge(library, query, shared.read_aliases(opts, self.settings))
        table = matrix(merged, opts.limit or None, FILE_SOURCES if opts.output else _SOURCES_PRINTED)
        if opts.output:
            shared.save_table(opts.output, table.header(), table.values())
        if not merged.rows:
            shared.notice(shared.no_match(query))
            return
        if opts.json:
            for row in table.rows:
                cli.print_row(asdict(row))
        elif not opts.output:
            _print(table)
        _explain(merged, len(merged.sources) if opts.json and not opts.output else len(table.sources))


def _print(table: "Matrix") -> None:
    letters = string.ascii_uppercase[: len(table.sources)]
    lines = [["#", "Name", "Score", "Sites", *letters, "Also spelled"]]
    for row in table.rows:
        fixed = [str(row.rank), shared.clipped(row.name, 40), f"{row.score:.2f}", str(row.sites)]
        lines.append([*fixed, *map(_cell, table.cells(row)), "; ".join(row.aliases)])
    if not any(row.aliases for row in table.rows):
        lines[0][-1] = ""
    shared.print_table(lines, "><>>" + ">" * len(letters) + "<")
    print()
    legend = zip(letters, table.sources, strict=True)
    shared.print_table(
        [[at, source.label, shared.clipped(source.record.title, 70)] for at, source in legend], "<<<"
    )
    shown = [place for row in table.rows for place in table.cells(row) if place]
    if any(not place.ranked for place in shown):
        print("•  in a list without numbers")
    if any(place.self_listed for place in shown):
        print("*  the publisher lists itself; that vote is not counted")


def _cell(place: "Appearance | None") -> str:
    if place is None:
        return ""
    return f"{'*' * place.self_listed}{place.rank if place.ranked else '•'}"


def _explain(merged: "Merged", columns: int) -> None:
    summary = f"Merged {counted(len(merged.sources), 'list')} of {counted(merged.sites, 'site')}."
    if columns < len(merged.sources):
        summary += f" All count, but only {columns:,} have a column; --json gives every one."
    shared.notice(summary)
    for left in merged.left_out:
        shared.notice(f"Left out {left.record.canonical_url or left.record.title}: {left.reason}.")
