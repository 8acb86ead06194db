"""`search`: finds lists in the library, and on the web."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.commands import _library as shared
from topkcrawler.items import TopKList
from topkcrawler.library.display import counted, matched_by, outcome_label, quoted
from topkcrawler.page.text import clipped

if TYPE_CHECKING:
    from topkcrawler.library.query import Query, QueryReader
    from topkcrawler.library.results import Results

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
        from topkcrawler.library.results import results
        from topkcrawler.library.store import Library

        text = shared.joined(args, "a query", self.example)
        reader = shared.query_reader(self.settings)
        query = reader.read(text)
        limit = _LISTS_PRINTED if opts.limit is None else opts.limit or None
        path = shared.library_path(opts, self.settings)
        fresh = (
            {record.id: record for record in self._from_the_web(query.text, reader, path)} if opts.web else {}
        )
        with Library.open_or_empty(path) if opts.web else Library.open(path, create=False) as library:
            found = results(library, query)
            stored = [] if fresh and found.dropped else found.page(library, limit)
            if not (fresh or stored):
                shared.notice(
                    f"No list found for “{query.text}”." if opts.web else shared.no_match(library, query)
                )
        hits = [(record, None) for record in fresh.values()] + [
            hit for hit in stored if hit[0].id not in fresh
        ]
        hits = hits[:limit]
        if opts.output:
            records = (record for record, _ in hits)
            shared.save_table(opts.output, *list_table(records, is_narrow(self.settings)))
        for record, names in hits:
            if opts.json:
                cli.print_row(record.to_dict())
            elif not opts.output:
                _print(record, names)
        if stored:
            _explain(query, found, len(stored))

    def _from_the_web(self, text: str, reader: "QueryReader", library: Path) -> list[TopKList]:
        from topkcrawler.tracking.web_search import extract_results, judge_results

        verdicts = judge_results(text, reader, self.settings)
        passed = sum(verdict.passed for verdict in verdicts)
        shared.notice(f"{passed} of {counted(len(verdicts), 'title')} passed.")
        records, pages = extract_results(verdicts, library, self.settings)
        for verdict, page in zip(verdicts, pages, strict=True):
            shared.notice(f"{outcome_label(page.outcome)}  {verdict.title}  {verdict.url}  {page.reason}")
        if passed:
            shared.notice(f"Extracted {counted(len(records), 'list')} into {library}.")
        tried = [page.outcome for verdict, page in zip(verdicts, pages, strict=True) if verdict.passed]
        if tried and all(outcome.is_unread or outcome == "skipped" for outcome in tried):
            shared.notice("error: None of the results could be read.")
            self.exitcode = 1
        return records


def _explain(query: "Query", found: "Results", shown: int) -> None:
    if found.dropped:
        meant = f" Did you mean “{found.suggestion}”?" if found.suggestion else ""
        shared.notice(
            f"No list matches all of “{query.text}”, so {quoted(found.dropped)} was dropped.{meant}"
        )
    by_item = f", {len(found.by_item):,} only by the name of an item" if found.by_item else ""
    more = f" These are the first {shown:,}; --limit 0 gives them all." if shown < found.total else ""
    shared.notice(f"Found {counted(found.total, 'list')}{by_item}.{more}")


def _print(record: TopKList, names: list[str] | None) -> None:
    print(cli.printable(record.title))
    print(cli.printable(f"  {record.url or record.canonical_url or 'a saved page'}  (id {record.id})"))
    if names is not None:
        print(cli.printable(f"  {clipped(matched_by(names), 100)}"))
    for item in record.items[:_ITEMS_PRINTED]:
        mark = "•" if record.ordering == "unnumbered" else f"{item.rank}."
        print(cli.printable(f"  {mark:>4} {clipped(item.name, 90)}"))
    if len(record.items) > _ITEMS_PRINTED:
        print(f"       and {len(record.items) - _ITEMS_PRINTED:,} more")
    print()
