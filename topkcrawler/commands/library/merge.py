"""`merge`: one ranking from all the lists that match a query."""

import argparse
import string
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.commands._output import notice, print_table
from topkcrawler.commands.library import _shared as shared
from topkcrawler.items import TopKList
from topkcrawler.library.display import counted
from topkcrawler.page.text import clipped

if TYPE_CHECKING:
    from topkcrawler.library.voting.fusion import Appearance, Merged
    from topkcrawler.library.voting.related import Related
    from topkcrawler.library.voting.vote_table import Matrix

_SOURCES_PRINTED = 16
_TITLES_PRINTED = 100


class Command(cli.Command):
    summary = "Merge all the lists that match a query into one ranking"
    usage = "[options] [QUERY]"
    example = 'topkcrawler merge "website builders" -o builders.xlsx'
    flags = (
        *shared.SELECTION,
        shared.limit_flag(help="give only the first N things (default: all)"),
        shared.OUTPUT,
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.voting.related import related_lists
        from topkcrawler.library.voting.vote_table import FILE_SOURCES, matrix

        if not opts.added:
            shared.joined(args, "a query, or lists by --with", self.example)
        with shared.open_answers(opts, self.settings) as answers:
            selection = answers.selection(" ".join(args), opts.added, opts.removed)
            merged = answers.merge(selection)
            related = related_lists(answers.library, merged, answers.aliases)
            if not (merged.rows or merged.left_out):
                notice(shared.no_match(answers.library, selection.query))
        table = matrix(merged, opts.limit or None, FILE_SOURCES if opts.output else _SOURCES_PRINTED)
        shared.output(opts, table.rows, (table.header(), table.values()), lambda _: _print(table, merged))
        if merged.rows or merged.left_out:
            _explain(merged, len(merged.sources) if opts.json and not opts.output else len(table.sources))
        _offer(merged, related)


def _print(table: "Matrix", merged: "Merged") -> None:
    letters = string.ascii_uppercase[: len(table.sources)]
    lines = [["#", "Name", "Score", "Sites", "Share", "Firsts", *letters, "Also spelled"]]
    for row in table.rows:
        fixed = [str(row.rank), clipped(row.name, 40), f"{row.score:.2f}", str(row.sites)]
        fixed += [f"{row.share:.0%}", str(row.firsts)]
        lines.append([*fixed, *map(_cell, table.cells(row)), "; ".join(row.aliases)])
    if not any(row.aliases for row in table.rows):
        lines[0][-1] = ""
    print_table(lines, "><>>>>" + ">" * len(letters) + "<")
    print()
    lettered = {source.record.id: at for at, source in zip(letters, table.sources, strict=True)}
    records = sorted(merged.sources, key=lambda record: lettered.get(record.id, "~"))[:_TITLES_PRINTED]
    legend = [
        [
            lettered.get(record.id, ""),
            record.site or "saved page",
            clipped(record.title, 70),
            record.id,
        ]
        for record in records
    ]
    print_table(legend, "<<<<")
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
    notice(summary)
    for left in merged.left_out:
        notice(f"Left out {_named(left.record)}: {left.reason}.")


def _offer(merged: "Merged", related: list["Related"]) -> None:
    for each in related:
        shares = f"lists {len(each.shared)} of these things"
        notice(f"“{each.record.title}” {shares}. To let it vote: --with {each.record.id}")
    for pair in merged.near_misses:
        notice(f"“{pair.alias}” may be “{pair.name}”. An alias joins them.")


def _named(record: TopKList) -> str:
    return f"“{record.title}” ({record.canonical_url or record.url or 'a saved page'}, id {record.id})"
