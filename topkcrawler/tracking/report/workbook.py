"""The report as a workbook, with a sheet for each of its parts."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.chart.marker import DataPoint
from openpyxl.utils import get_column_letter

from topkcrawler.exporters.workbooks import bold_font, fill_cell, saving
from topkcrawler.library.changes import Change
from topkcrawler.library.display import address
from topkcrawler.library.gaps import Gap
from topkcrawler.library.merge import Appearance
from topkcrawler.library.tables import row_table
from topkcrawler.tracking.report.standing import Standing

_WIDEST = 60
_BRAND_COLOUR, _RIVAL_COLOUR = "0B6B66", "B8C4C2"


def report_workbook(standing: Standing) -> bytes:
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    with saving(book, file):
        summary = _add_sheet(book, "Summary", [standing.title, ""], _summary(standing))
        charted = standing.chart
        rows = [*charted, *(row for row in standing.merged.rows if row not in charted)]
        shares = _add_sheet(
            book,
            "Share of voice",
            ["name", "share", "sites", "firsts", "rank", "score", "aliases"],
            (
                [row.name, row.share, row.sites, row.firsts, row.rank, row.score, "; ".join(row.aliases)]
                for row in rows
            ),
        )
        for cell in (*shares["B"][1:], summary["B2"]):
            cell.number_format = "0%"
        summary.add_chart(_chart(standing, shares), f"A{summary.max_row + 2}")
        header = ["site", "title", "url", "rank", "name", "items", "self_listed", "authors", "modified"]
        _add_sheet(book, "Ranks by source", header, _ranks(standing))
        _add_sheet(book, "Gaps", *row_table(Gap, standing.gaps.rows))
        _add_sheet(book, "Changes", *row_table(Change, [*standing.changes, *standing.other_changes]))
    return file.getvalue()


def _summary(standing: Standing) -> list[list[object]]:
    best = standing.own[0] if standing.own else None
    return [
        [f"Share of voice of {best.name}" if best else "Share of voice", best.share if best else 0],
        ["Place in the merged ranking", best.rank if best else "not listed"],
        ["First places", best.firsts if best else 0],
        [
            "Lists with it or a rival" if standing.is_about_its_lists else "Lists that vote",
            len(standing.sources),
        ],
        ["Sites that vote", standing.merged.sites],
        ["Gaps", len(standing.gaps.rows)],
        ["Rivals", "; ".join(standing.gaps.rivals)],
        ["Changes since", standing.since[:10] if standing.since else "each list's version before"],
        ["Written on", standing.day],
    ]


def _ranks(standing: Standing) -> Iterator[list[object]]:
    for source in standing.sources:
        record = source.record
        places: Sequence[Appearance | None] = source.places
        for place in places or [None]:
            yield [
                record.site,
                record.title,
                address(record),
                place and (place.rank if place.ranked else "listed"),
                place and place.name,
                len(record.items),
                place and place.self_listed,
                "; ".join(record.authors),
                record.modified or record.published,
            ]


def _add_sheet(book: Any, title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Any:
    sheet = book.create_sheet(title)
    table = [header, *rows]
    for number, row in enumerate(table, 1):
        for column, value in enumerate(row, 1):
            if value is not None:
                fill_cell(sheet.cell(number, column), value)
    for column, values in enumerate(zip(*table, strict=True), 1):
        longest = max(len(str(value or "")) for value in values)
        sheet.column_dimensions[get_column_letter(column)].width = min(longest, _WIDEST) + 3
        sheet.cell(1, column).font = bold_font()
    sheet.freeze_panes = "A2"
    return sheet


def _chart(standing: Standing, shares: Any) -> Any:
    rows = standing.chart
    chart = BarChart(barDir="bar", gapWidth=50)
    chart.add_data(Reference(shares, min_col=2, min_row=2, max_row=len(rows) + 1))
    chart.set_categories(Reference(shares, min_col=1, min_row=2, max_row=len(rows) + 1))
    chart.title, chart.legend = "Share of voice", None
    chart.title.overlay = False
    chart.width, chart.height = 20, 4 + 0.6 * len(rows)
    chart.x_axis.scaling.orientation = "maxMin"
    chart.x_axis.delete = chart.y_axis.delete = False
    chart.y_axis.scaling.min, chart.y_axis.scaling.max, chart.y_axis.number_format = 0, 1, "0%"
    for place, row in enumerate(rows):
        point = DataPoint(idx=place)
        point.graphicalProperties.solidFill = _BRAND_COLOUR if row in standing.own else _RIVAL_COLOUR
        chart.series[0].dPt.append(point)
    return chart
