"""`search`: finds lists in the library, and on the web."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.cli import flag
from topkcrawler.commands._output import notice
from topkcrawler.commands.library import _shared as shared
from topkcrawler.items import TopKList
from topkcrawler.library.display import counted, outcome_label
from topkcrawler.page.text import clipped

if TYPE_CHECKING:
    from topkcrawler.library.search.query_reader import QueryReader
    from topkcrawler.library.search.results import Hit, Results

_ITEMS_PRINTED = 5


class Command(cli.Command):
    summary = "Find lists in the library, or on the web"
    usage = "[options] QUERY"
    example = 'topkcrawler search "top 10 crms 2026"'
    flags = (
        flag("--web", action="store_true", help="first ask Brave or SearXNG, and add the results' lists"),
        shared.LIBRARY,
        shared.limit_flag(help="give at most N lists (default: 20; 0 is all)"),
        shared.OUTPUT,
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.exporters.record_table import is_narrow, list_table
        from topkcrawler.library.search.results import DEFAULT_LIMIT, Results
        from topkcrawler.library.store import Library

        text = shared.joined(args, "a query", self.example)
        reader = shared.query_reader(self.settings)
        limit = DEFAULT_LIMIT if opts.limit is None else opts.limit or None
        path = shared.library_path(self.settings)
        fresh = self._from_the_web(text, reader, path) if opts.web else []
        with Library.open_or_empty(path) if opts.web else Library.open(path, create=False) as library:
            found = Results(library, reader.read(text))
            hits = found.after(fresh, limit)
            if opts.output:
                records = (hit.record for hit in hits)
                shared.save_table(opts.output, *list_table(records, is_narrow(self.settings)))
            for hit in hits:
                if opts.json:
                    cli.print_row(hit.record.to_dict())
                elif not opts.output:
                    _print(hit)
            if not hits:
                notice(f"No list found for “{text}”." if opts.web else shared.no_match(library, found.query))
            elif len(hits) > len(fresh):
                _explain(found, len(hits))

    def _from_the_web(self, text: str, reader: "QueryReader", library: Path) -> list[TopKList]:
        from topkcrawler.tracking.web_search import extract_results, judge_results

        verdicts = judge_results(text, reader, self.settings)
        passed = sum(verdict.passed for verdict in verdicts)
        notice(f"{passed} of {counted(len(verdicts), 'title')} passed.")
        records, pages = extract_results(verdicts, library, self.settings)
        for verdict, page in zip(verdicts, pages, strict=True):
            notice(f"{outcome_label(page.outcome)}  {verdict.title}  {verdict.url}  {page.reason}")
        if passed:
            notice(f"Extracted {counted(len(records), 'list')} into {library}.")
        tried = [page.outcome for verdict, page in zip(verdicts, pages, strict=True) if verdict.passed]
        if tried and all(outcome.is_unread or outcome == "skipped" for outcome in tried):
            notice("error: None of the results could be read.")
            self.exitcode = 1
        return records


def _explain(found: "Results", shown: int) -> None:
    meant = f"Did you mean “{found.suggestion}”?" if found.suggestion else ""
    if note := f"{found.note} {meant}".strip():
        notice(note)
    exact = (
        f", {len(found.exact):,} with all the words in the title"
        if 0 < len(found.exact) < found.total
        else ""
    )
    more = f" These are the first {shown:,}; --limit 0 gives them all." if shown < found.total else ""
    notice(f"Found {counted(found.total, 'list')}{exact}.{more}")


def _print(hit: "Hit") -> None:
    record = hit.record
    print(cli.printable(record.title))
    print(cli.printable(f"  {record.url or record.canonical_url or 'a saved page'}  (id {record.id})"))
    if hit.note:
        print(cli.printable(f"  {clipped(hit.note, 100)}"))
    for item in record.items[:_ITEMS_PRINTED]:
        mark = "•" if record.ordering == "unnumbered" else f"{item.rank}."
        print(cli.printable(f"  {mark:>4} {clipped(item.name, 90)}"))
    if len(record.items) > _ITEMS_PRINTED:
        print(f"       and {len(record.items) - _ITEMS_PRINTED:,} more")
    print()
