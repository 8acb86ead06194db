"""What the library's commands share. It holds no class, since Scrapy would list that as a command."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from scrapy.settings import Settings

from topkcrawler.cli import Flag, WrongUsage, flag, print_row, whole_number
from topkcrawler.commands._output import notice, writing
from topkcrawler.library.row_tables import Table

if TYPE_CHECKING:
    from topkcrawler.library.answers import Answers
    from topkcrawler.library.brands.market import Market
    from topkcrawler.library.search.query_reader import Query, QueryReader
    from topkcrawler.library.store import Library

Rows = TypeVar("Rows", bound=Sequence[Any])


def output_flag(*suffixes: str) -> Flag:
    kinds = " or ".join(suffixes)

    def table_path(text: str) -> Path:
        if Path(text).suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"{text} must end in {kinds}; --json prints JSON Lines")
        return Path(text)

    return flag("-o", "--output", metavar="FILE", type=table_path, help=f"write a {kinds} file, replacing it")


def _time(text: str, is_end: bool = False) -> str:
    from topkcrawler.library.records import end_of_day, timestamp

    try:
        return end_of_day(text) if is_end else timestamp(text)
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"{text!r} is no date of the form 2026-01-31") from None


def _repeatable(name: str, dest: str, metavar: str, help: str) -> Flag:
    return flag(name, dest=dest, metavar=metavar, action="append", default=[], help=help)


limit_flag = partial(flag, "--limit", metavar="N", type=whole_number)
since_flag = partial(flag, "--since", metavar="DATE", type=_time)

OUTPUT = output_flag(".csv", ".xlsx")
LIBRARY = flag("--library", metavar="FILE", help="the library (default: TOPK_LIBRARY, else lists.db)")
ALIASES = flag(
    "--aliases",
    metavar="FILE",
    help="a CSV file with one thing a row: its name, then its other spellings (default: TOPK_ALIASES)",
)
AS_OF = flag(
    "--as-of", metavar="DATE", type=partial(_time, is_end=True), help="answer as at the end of that day (UTC)"
)
SINCE = since_flag(help="every change since that day's check (default: each list's latest change)")
QUESTION = (LIBRARY, ALIASES, AS_OF)
SELECTION = (
    *QUESTION,
    _repeatable(
        "--with", "added", "ID", "let this list vote too; without a query, only these do (repeatable)"
    ),
    _repeatable("--without", "removed", "ID", "leave this list out (repeatable)"),
)
MARKET = (
    *SELECTION,
    _repeatable(
        "--rival", "rivals", "NAME", "a rival (repeatable; default: the five that most sites list with it)"
    ),
)


def library_path(settings: Settings) -> Path:
    return Path(settings["TOPK_LIBRARY"] or "lists.db").expanduser()


def open_library(settings: Settings, create: bool = False) -> "Library":
    from topkcrawler.library.store import Library

    return Library.open(library_path(settings), create)


def joined(args: list[str], what: str, example: str) -> str:
    """The arguments as one text, so that it needs no quotes."""
    if not (text := " ".join(args).strip()):
        raise WrongUsage(f"Give {what}. Example: {example}")
    return text


def query_reader(settings: Settings) -> "QueryReader":
    from topkcrawler.library.search.query_reader import QueryReader

    return QueryReader(settings["TOPK_MODELS"])


@contextmanager
def open_answers(opts: argparse.Namespace, settings: Settings) -> Iterator["Answers"]:
    from topkcrawler.library.answers import Answers

    with open_library(settings) as library:
        then = library.as_of(getattr(opts, "as_of", None))
        yield Answers(then, partial(query_reader, settings), settings["TOPK_ALIASES"])


@contextmanager
def open_market(
    args: list[str], opts: argparse.Namespace, settings: Settings, example: str
) -> Iterator["Market"]:
    """The market that NAME [QUERY] asks about. Says which names are unknown, and which topics it took."""
    name = joined(args[:1], "a name", example)
    with open_answers(opts, settings) as answers:
        selection = answers.selection(" ".join(args[1:]), opts.added, opts.removed)
        market = answers.market(name, selection, opts.rivals)
        for unknown in market.unknown_names:
            notice(str(unknown))
        if not market.lists and (selection.query or not market.unknown_names):
            notice(no_match(answers.library, selection.query))
        if market.has_own_topics and market.topics:
            notice(f"No topic was given, so its own were taken: {', '.join(market.topics)}.")
        yield market


def no_match(library: "Library", query: "Query | None") -> str:
    from topkcrawler.library.search.results import Results

    if library.time and not library.checks():
        return f"The library had no list yet on {library.time[:10]}."
    if query is None:
        return "No list could be counted."
    found = Results(library, query)
    if found.suggestion:
        advice = f"Did you mean “{found.suggestion}”?"
    elif found.total:
        advice = "`search` shows those that come close."
    else:
        advice = "`search --web` looks on the web."
    note = f"{found.note} " if found.unknown else ""
    return f"No list matches “{query.text}”. {note}{advice}"


def output(opts: argparse.Namespace, rows: Rows, table: Table, show: Callable[[Rows], None]) -> None:
    """Write the table for -o, and print the rows for --json. With neither, `show` them to a person."""
    if opts.output:
        save_table(opts.output, *table)
    if opts.json:
        for row in rows:
            print_row(asdict(row))
    elif rows and not opts.output:
        show(rows)


def save_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from topkcrawler.exporters import write_table

    with writing(path) as file:
        write_table(file, "csv" if path.suffix.lower() == ".csv" else "xlsx", header, rows)
