"""Reads a text, CSV or Excel file of seeds, as people and spreadsheets save them."""

import csv
import logging
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from topkcrawler.crawl.frontier.sitemaps import read_listing
from topkcrawler.crawl.seeds.seed_workbooks import is_workbook, read_sheets
from topkcrawler.crawl.seeds.urls import UrlSeed, url_seed
from topkcrawler.errors import InputError
from topkcrawler.page.text import visible_text, words
from topkcrawler.textfiles import read_lines

logger = logging.getLogger(__name__)

_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 200
_REPORTED_LINES = 20
_STRAY_NULS = 2
# The headings of a column of seeds, likeliest first.
_COLUMN_WORDS = ("seed", "url", "link", "website", "homepage", "domain", "site", "page", "address")
_OTHER_COLUMN_WORDS = frozenset(
    {"image", "logo", "icon", "thumbnail", "email", "mail", "name", "title", "id"}
)
_WRAPPING = "\"'<>“”‘’ "
_URL_IN_TEXT = re.compile(r"""https?://[^\s<>"]+""", re.IGNORECASE)
_BEFORE_NEXT_URL = re.compile(r"[,;|](?=https?://)")

Seed = UrlSeed | Path


class _Row(NamedTuple):
    number: int
    cells: list[str]


def read_seed_file(path: Path, saved_source: Callable[[str], Path | None]) -> list[Seed]:
    """The file's seeds. A line that holds none is logged by its number; a file of none is an InputError."""
    if is_workbook(path):
        return _workbook_seeds(path, saved_source)
    lines = read_lines(path)
    sample = list(islice(lines, _SAMPLE_LINES))
    if sum(line.count("\0") for line in sample) > _STRAY_NULS:
        raise InputError(f"The seed file {path} is not text. Save it as CSV or .xlsx, or with a URL a line.")
    if "".join(sample).lstrip().startswith(("<?xml", "<urlset", "<sitemapindex", "<rss", "<feed")):
        return _listed_seeds(path, "\n".join(chain(sample, lines)))
    delimiter = _delimiter(sample, spreadsheet=bool({".csv", ".tsv"} & set(map(str.lower, path.suffixes))))
    rows = list(_rows(chain(sample, lines), delimiter))
    if seeds := _seeds_in(rows, str(path), saved_source, in_cells=bool(delimiter)):
        return seeds
    seen = f" Line {rows[0].number} is no URL or domain." if rows else ""
    raise InputError(f"The seed file {path} holds no seeds.{seen} Put a URL or a domain on each line.")


def _workbook_seeds(path: Path, saved_source: Callable[[str], Path | None]) -> list[Seed]:
    seeds = []
    for name, cells in read_sheets(path):
        rows = [_Row(number, list(map(visible_text, row))) for number, row in cells.items()]
        rows = [row for row in rows if any(row.cells) and not row.cells[0].startswith("# ")]
        seeds += _seeds_in(rows, f"{path}, sheet {name}", saved_source, in_cells=True)
    if not seeds:
        raise InputError(f"The workbook {path} holds no seeds. Put a URL or a domain in each row.")
    return seeds


def _seeds_in(
    rows: list[_Row], source: str, saved_source: Callable[[str], Path | None], *, in_cells: bool
) -> list[Seed]:
    header, column = _header(rows[:_SAMPLE_LINES]) if in_cells else (0, None)
    seeds: list[Seed] = []
    headings: list[_Row] = []
    bad_rows: list[_Row] = []
    for row in rows:
        if row.number <= header:
            headings.append(row)
        elif found := _in_cells(row.cells, column, saved_source) if in_cells else _in_line(row, saved_source):
            seeds += found
        else:
            (bad_rows if seeds or header or "://" in "".join(row.cells) else headings).append(row)
    if seeds:
        _report(source, headings, "is taken for a heading", logging.INFO)
        _report(source, bad_rows, "is no URL or domain, and is skipped", logging.WARNING)
    return seeds


def _listed_seeds(path: Path, xml: str) -> list[Seed]:
    listing = read_listing(re.sub(r"<\?xml[^>]*>", "", xml, count=1).encode(), "")
    seeds: list[Seed] = [seed for link in (listing.links if listing else ()) if (seed := url_seed(link.url))]
    if not seeds:
        raise InputError(f"The seed file {path} is XML, but no sitemap or feed with entries.")
    return seeds


def _is_blank(line: str) -> bool:
    return not line.strip() or line.lstrip(' \t"').startswith(("#", "// "))


def _cells(line: str, delimiter: str) -> list[str]:
    # Line by line, so that one stray quote cannot swallow the seeds below it.
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return line.split(delimiter)


def _delimiter(sample: list[str], spreadsheet: bool) -> str | None:
    """What separates the columns, or None for one column, whose URLs may well hold commas."""
    lines = [line for line in sample if not _is_blank(line)]
    best, most = None, 0
    for delimiter in _DELIMITERS:
        rows = [_cells(line, delimiter) for line in lines]
        holding = [cells for cells in rows if any(_cell_seed(cell) for cell in cells)]
        split = [cells for cells in holding if len(cells) > 1]
        headed = _header([_Row(1, cells) for cells in rows])[1] is not None
        plainly_split = any(not _cell_seed(cells[0]) or " " in "".join(cells).strip() for cells in split)
        lone_heading = bool(rows) and len(rows[0]) == 1 and _column(rows[0]) is not None
        is_table = headed or plainly_split or delimiter == "\t" or (spreadsheet and not lone_heading)
        if is_table and len(split) > max(most, 0 if headed else len(holding) / 2):
            best, most = delimiter, len(split)
    return best


def _rows(lines: Iterator[str], delimiter: str | None) -> Iterator[_Row]:
    for number, line in enumerate(lines, 1):
        cells = [visible_text(cell) for cell in (_cells(line, delimiter) if delimiter else [line])]
        numbering_heading = len(cells) > 1 and cells[0] == "#"
        if any(cell.strip(_DELIMITERS) for cell in cells) and (numbering_heading or not _is_blank(line)):
            yield _Row(number, cells)


def _header(rows: list[_Row]) -> tuple[int, int | None]:
    """The line of the heading row and the column that it names for the seeds, or (0, None)."""
    found: tuple[int, int | None] = (0, None)
    for row in rows:
        if any(_cell_seed(cell) for cell in row.cells):
            break
        if sum(map(bool, row.cells)) > 1 and (column := _column(row.cells)) is not None:
            found = (row.number, column)
    return found


def _column(headings: list[str]) -> int | None:
    named = [{word.removesuffix("s") for word in words(heading.replace("_", " "))} for heading in headings]
    for wanted in _COLUMN_WORDS:
        for column, names in enumerate(named):
            if wanted.removesuffix("s") in names and len(names) <= 3 and not names & _OTHER_COLUMN_WORDS:
                return column
    return None


def _cell_seed(cell: str) -> UrlSeed | None:
    return url_seed(cell.strip(_WRAPPING))


def _in_cells(cells: list[str], column: int | None, saved: Callable[[str], Path | None]) -> list[Seed]:
    if column is not None and column < len(cells) and (named := _cell_seed(cells[column])):
        return [named]
    seeds = [seed for cell in cells if (seed := _cell_seed(cell))]
    whole = [seed for seed in seeds if not seed.bare]
    # In a row that has a URL, a bare domain is a company's name ("Booking.com").
    if whole or seeds:
        return list(whole or seeds) if column is None else [(whole or seeds)[0]]
    return [path for cell in cells if (path := saved(cell))]


def _in_line(row: _Row, saved: Callable[[str], Path | None]) -> list[Seed]:
    line = row.cells[0].partition(" #")[0].strip(_WRAPPING).rstrip(_DELIMITERS)
    if "://" not in line or line.startswith("file:"):
        if path := saved(line):
            return [path]
        seeds = [_cell_seed(piece) for piece in re.split(r"[,;] ?", line.removeprefix("- "))]
        whole = _cell_seed(line)
        return [whole] if whole else [seed for seed in seeds if seed and all(seeds)]
    urls = [url for found in _URL_IN_TEXT.findall(line) for url in _BEFORE_NEXT_URL.split(found)]
    return [seed for url in urls if (seed := _cell_seed(_without_punctuation(url)))]


def _without_punctuation(url: str) -> str:
    url = url.rstrip(_DELIMITERS)
    return url[:-1] if url.endswith(")") and "(" not in url else url


def _report(source: str, rows: list[_Row], verdict: str, level: int) -> None:
    for row in rows[:_REPORTED_LINES]:
        shown = re.sub(r"[^\s/]*@", "", " ".join(row.cells)[:500]).strip()
        logger.log(level, "%s, line %d: %r %s.", source, row.number, shown[:60], verdict)
    if rest := rows[_REPORTED_LINES:]:
        numbers = ", ".join(str(row.number) for row in rest[:500])
        logger.log(level, "%s: so are %d more lines: %s.", source, len(rest), numbers)
