"""`search`: finds lists in the library, and on the web."""

import argparse
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.commands import _library as shared
from topkcrawler.items import TopKList
from topkcrawler.web.display import counted

if TYPE_CHECKING:
    from topkcrawler.library.query import Query

_LISTS_PRINTED = 20
_ITEMS_PRINTED = 5


class Command(cli.Command):
    summary = "Find lists in the library, or on the web"
    usage = "[options] QUERY"
    example = 'topkcrawler search "top 10 crms 2026"'

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--web", action="store_true", help="first ask Brave or SearXNG, and add the results' lists"
        )
        shared.add_library_flag(parser)
        shared.add_limit_flag(parser, f"give at most N lists (default: {_LISTS_PRINTED}; 0 is all)")
        shared.add_output_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.exporters.tables import is_narrow, list_table

        text = shared.joined(args, "a query", self.example)
        self._reader = shared.query_reader(self.settings)
        query = self._reader.read(text)
        limit = _LISTS_PRINTED if opts.limit is None else opts.limit or None
        records = self._find(query, limit and limit + 1, opts)
        if opts.output:
            shared.save_table(opts.output, *list_table(records[:limit], is_narrow(self.settings)))
        for record in records[:limit]:
            if opts.json:
                cli.print_row(record.to_dict())
            elif not opts.output:
                _print(record)
        if not records:
            shared.notice(f"No list found for “{query.text}”." if opts.web else shared.no_match(query))
        elif limit and len(records) > limit:
            shared.notice(f"These are the first {limit:,}. --limit 0 gives them all.")

    def _find(self, query: "Query", limit: int | None, opts: argparse.Namespace) -> list[TopKList]:
        from topkcrawler.library.search import search
        from topkcrawler.library.store import Library

        if not opts.web:
            with shared.open_library(opts, self.settings) as library:
                return search(library, query, limit)
        with Library.open_or_empty(shared.library_path(opts, self.settings)) as library:
            stored = search(library, query, limit)
        fresh = {record.id: record for record in self._from_the_web(query.text, opts)}
        return [*fresh.values(), *(record for record in stored if record.id not in fresh)]

    def _from_the_web(self, text: str, opts: argparse.Namespace) -> list[TopKList]:
        from topkcrawler.web.live import extract_results, judge_results

        verdicts = judge_results(text, self._reader, self.settings)
        for verdict in verdicts:
            shared.notice(f"{'passed' if verdict.passed else 'failed'}  {verdict.title}  {verdict.url}")
        passed = sum(verdict.passed for verdict in verdicts)
        shared.notice(f"{passed} of {counted(len(verdicts), 'title')} passed.")
        library = shared.library_path(opts, self.settings)
        records, warnings = extract_results(verdicts, library, self.settings)
        for warning in warnings:
            shared.notice(warning)
        if passed:
            shared.notice(f"Extracted {counted(len(records), 'list')} into {library}.")
        return records


def _print(record: TopKList) -> None:
    print(cli.printable(record.title))
    print(cli.printable(f"  {record.url or record.canonical_url or record.id}"))
    for item in record.items[:_ITEMS_PRINTED]:
        mark = "•" if record.ordering == "unnumbered" else f"{item.rank}."
        print(cli.printable(f"  {mark:>4} {shared.clipped(item.name, 90)}"))
    if len(record.items) > _ITEMS_PRINTED:
        print(f"       and {len(record.items) - _ITEMS_PRINTED:,} more")
    print()
