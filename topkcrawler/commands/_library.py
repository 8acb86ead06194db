"""What the library's commands share. It holds no class, since Scrapy would list that as a command."""

import argparse
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.settings import Settings

from topkcrawler.cli import WrongUsage, printable
from topkcrawler.errors import TopKError
from topkcrawler.library.display import search_note

if TYPE_CHECKING:
    from topkcrawler.library.aliases import Aliases
    from topkcrawler.library.answers import Answers
    from topkcrawler.library.brands.market import Market
    from topkcrawler.library.search.query_reader import Query, QueryReader
    from topkcrawler.library.store import Library


def add_library_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--library", metavar="FILE", help="the library (default: TOPK_LIBRARY, else lists.db)"
    )


def add_aliases_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--aliases",
        metavar="FILE",
        help="a CSV file with one thing a row: its name, then its other spellings (default: TOPK_ALIASES)",
    )


def add_output_flag(parser: argparse.ArgumentParser, suffixes: Sequence[str] = (".csv", ".xlsx")) -> None:
    kinds = " or ".join(suffixes)

    def table_path(text: str) -> Path:
        if Path(text).suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"{text} must end in {kinds}; --json prints JSON Lines")
        return Path(text)

    parser.add_argument(
        "-o", "--output", metavar="FILE", type=table_path, help=f"write a {kinds} file, replacing it"
    )


def add_question_flags(parser: argparse.ArgumentParser) -> None:
    add_library_flag(parser)
    add_aliases_flag(parser)
    parser.add_argument(
        "--as-of",
        metavar="DATE",
        type=partial(_time, is_end=True),
        help="answer as at the end of that day (UTC)",
    )


def add_limit_flag(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--limit", metavar="N", type=_count, help=meaning)


def add_selection_flags(parser: argparse.ArgumentParser) -> None:
    for flag, destination, meaning in (
        ("--with", "added", "let this list vote too; without a query, only these do"),
        ("--without", "removed", "leave this list out"),
    ):
        parser.add_argument(
            flag, dest=destination, metavar="ID", action="append", default=[], help=f"{meaning} (repeatable)"
        )


def add_market_flags(parser: argparse.ArgumentParser) -> None:
    add_question_flags(parser)
    add_selection_flags(parser)
    parser.add_argument(
        "--rival",
        dest="rivals",
        metavar="NAME",
        action="append",
        default=[],
        help="a rival (repeatable; default: the five that most sites list with it)",
    )


def add_since_flag(
    parser: argparse.ArgumentParser,
    meaning: str = "every change since that day's check (default: each list's latest change)",
) -> None:
    parser.add_argument("--since", metavar="DATE", type=_time, help=meaning)


def _time(text: str, is_end: bool = False) -> str:
    from topkcrawler.library.records import end_of_day, timestamp

    try:
        return end_of_day(text) if is_end else timestamp(text)
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"{text!r} is no date of the form 2026-01-31") from None


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is no whole number; 0 means no limit")
    return int(text)


def library_path(opts: argparse.Namespace, settings: Settings) -> Path:
    return Path(opts.library or settings.get("TOPK_LIBRARY") or "lists.db").expanduser()


def open_library(opts: argparse.Namespace, settings: Settings, create: bool = False) -> "Library":
    from topkcrawler.library.store import Library

    return Library.open(library_path(opts, settings), create)


def aliases_path(opts: argparse.Namespace, settings: Settings) -> Path | None:
    path = getattr(opts, "aliases", None) or settings.get("TOPK_ALIASES")
    return Path(path).expanduser() if path else None


def read_aliases(library: "Library", opts: argparse.Namespace, settings: Settings) -> "Aliases":
    from topkcrawler.library.aliases import aliases_of

    return aliases_of(library, aliases_path(opts, settings))


def joined(args: list[str], what: str, example: str) -> str:
    """The arguments as one text, so that it needs no quotes."""
    if not (text := " ".join(args).strip()):
        raise WrongUsage(f"Give {what}. Example: {example}")
    return text


def query_reader(settings: Settings) -> "QueryReader":
    from topkcrawler.library.search.query_reader import QueryReader

    models = settings.get("TOPK_MODELS")
    return QueryReader(Path(models).expanduser() if models else None)


@contextmanager
def open_answers(opts: argparse.Namespace, settings: Settings) -> Iterator["Answers"]:
    from topkcrawler.library.answers import Answers

    with open_library(opts, settings) as library:
        then = library.as_of(getattr(opts, "as_of", None))
        yield Answers(then, partial(query_reader, settings), aliases_path(opts, settings))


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


def notice(text: str) -> None:
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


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
    return " ".join(
        filter(
            None, (f"No list matches “{query.text}”.", search_note(found) if found.unknown else "", advice)
        )
    )


def no_mention(library: "Library", name: str) -> str:
    from topkcrawler.library.search.suggestions import nearest_name

    meant = nearest_name(library, name)
    return f"No list names “{name}”. " + (f"Did you mean “{meant}”?" if meant else "`search` finds topics.")


def save_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Replace the file only once the whole table is ready."""
    from topkcrawler.exporters import replace_table

    with writing(path):
        replace_table(path, header, rows)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Say that the file was written, or why not."""
    try:
        yield
    except OSError as error:
        raise TopKError(f"Cannot write {path}: {error.strerror or error}.") from error
    notice(f"Wrote {path}.")


def print_table(rows: Sequence[Sequence[str]], align: str) -> None:
    """Print rows in columns. `align` has a < or a > for each."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell + " " * (width - _width(cell)) if side == "<" else " " * (width - _width(cell)) + cell
            for cell, width, side in zip(row, widths, align, strict=True)
        )
        print("  ".join(padded).rstrip())


def _width(text: str) -> int:
    return sum(
        1 + (unicodedata.east_asian_width(char) in "WF") for char in text if not unicodedata.combining(char)
    )
