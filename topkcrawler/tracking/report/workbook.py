"""The report as a workbook, with a sheet for each of its parts."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.chart import BarChart, LineChart, Reference
from openpyxl.chart.marker import DataPoint
from openpyxl.utils import get_column_letter

from topkcrawler.exporters.workbooks import bold_font, fill_cell, saving
from topkcrawler.library.brands.trend_points import trend_table
from topkcrawler.library.display import address, web_url
from topkcrawler.library.voting.fusion import Appearance
from topkcrawler.tracking.report.standing import Standing

_WIDEST = 60
_BRAND_COLOUR, _RIVAL_COLOUR = "0B6B66", "B8C4C2"
_SHARES = ("Name", "Share of voice", "Sites", "First places", "Merged rank", "Score", "Listed as")
_RANKS = (
    "Site",
    "Article",
    "Address",
    "Rank",
    "Listed as",
    "List length",
    "On its own site",
    "Authors",
    "Date",
)
_ARTICLE = ("List ID", "Address", "Site", "Article")
_GAPS = (
    *_ARTICLE,
    "Rivals listed",
    "Authors",
    "Published",
    "Updated",
    "Read in full",
    "Canonical address",
    "Ranks alternatives to it",
    "On a rival’s own site",
)
_CHANGES = (*_ARTICLE, "Name", "Change", "Before", "After", "Last seen before", "Found on", "Detail")
_TREND = ("Sites that list it", "Sites that vote", "Best rank", "First places")
_UNCOUNTED = ("Article", "Address", "Why", "Quote")


def report_workbook(standing: Standing) -> bytes:
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    with saving(book, file):
        summary = _add_sheet(book, "Summary", [standing.title, ""], _summary(standing))
        shares = _add_sheet(book, "Share of voice", _SHARES, _shares(standing))
        _add_sheet(book, "Ranks by source", _RANKS, _ranks(standing))
        _add_sheet(book, "Gaps", _GAPS, _gaps(standing))
        _add_sheet(book, "Changes", _CHANGES, _changes(standing))
        rivals = [name for point in standing.trend[:1] for name in point.rivals]
        checks = ([str(at)[:10], *rest] for at, *rest in trend_table(standing.trend)[1])
        trend = _add_sheet(book, "Trend", ["Check", standing.market.brand.name, *_TREND, *rivals], checks)
        _add_sheet(book, "Not counted", _UNCOUNTED, _uncounted(standing))
        share_columns = [2, *range(3 + len(_TREND), trend.max_column + 1)]
        trend_shares = (
            trend.cell(row, column) for column in share_columns for row in range(2, trend.max_row + 1)
        )
        for cell in (*shares["B"][1:], summary["B2"], *trend_shares):
            cell.number_format = "0%"
        summary.add_chart(_bar_chart(standing, shares), f"A{summary.max_row + 2}")
        if len(standing.trend) > 1:
            trend.add_chart(_line_chart(trend, share_columns), f"{get_column_letter(trend.max_column + 2)}2")
    return file.getvalue()


def _summary(standing: Standing) -> list[Sequence[object]]:
    market, own = standing.market, standing.market.own_row
    none = "unknown: check the spelling" if market.is_misspelt else 0
    return [
        [f"Share of voice of {market.brand.name}", own.share if own else none],
        ["Place in the merged ranking", own.rank if own else "not listed"],
        ["First places", own.firsts if own else none],
        ["Lists that vote", len(standing.sources)],
        ["Sites that vote", market.voting.sites],
        ["Gaps", len(standing.gaps)],
        ["Rivals", "; ".join(rival.name for rival in market.rivals)],
        ["Changes", standing.checked],
        ["As of", standing.day],
        ["Topics", "; ".join(market.topics)],
        *(["Check the spelling", str(unknown)] for unknown in market.unknown_names),
    ]


def _shares(standing: Standing) -> Iterator[list[object]]:
    """Those of the chart first."""
    charted = standing.chart
    for row in (*charted, *(row for row in standing.market.rows if row not in charted)):
        yield [row.name, row.share, row.sites, row.firsts, row.rank, row.score, "; ".join(row.aliases)]


def _gaps(standing: Standing) -> Iterator[list[object]]:
    for gap in standing.gaps:
        article = [gap.id, address(gap), gap.site, gap.title, "; ".join(gap.rivals), "; ".join(gap.authors)]
        yield [
            *article,
            gap.published,
            gap.modified,
            gap.complete,
            web_url(gap.canonical_url),
            gap.is_about_it,
            gap.on_rival_site,
        ]


def _changes(standing: Standing) -> Iterator[list[object]]:
    market = standing.market
    records = (*market.lists, *(left.record for left in market.voting.left_out))
    addresses = {record.id: address(record) for record in records}
    for each in (*standing.changes, *standing.other_changes):
        article = [each.id, addresses.get(each.id), each.site, each.title]
        days = [time and time[:10] for time in (each.before_at, each.after_at)]
        is_figure = each.ranked or each.change == "price"
        figures = [value if is_figure else value and "listed" for value in (each.before, each.after)]
        yield [*article, each.name, each.change, *figures, *days, each.detail]


def _uncounted(standing: Standing) -> Iterator[list[object]]:
    for page in standing.uncounted:
        why = "Its list is in doubt" if page.kind == "doubtful" else "Named only in the text"
        yield [page.title, page.url, why, page.quote]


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


def _bar_chart(standing: Standing, shares: Any) -> Any:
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
        point.graphicalProperties.solidFill = (
            _BRAND_COLOUR if row is standing.market.own_row else _RIVAL_COLOUR
        )
        chart.series[0].dPt.append(point)
    return chart


def _line_chart(sheet: Any, columns: Sequence[int]) -> Any:
    chart = LineChart()
    for column in columns:
        chart.add_data(
            Reference(sheet, min_col=column, min_row=1, max_row=sheet.max_row), titles_from_data=True
        )
    chart.set_categories(Reference(sheet, min_col=1, min_row=2, max_row=sheet.max_row))
    for series in chart.series:
        series.smooth = False
    chart.series[0].graphicalProperties.line.solidFill = _BRAND_COLOUR
    chart.title, chart.width, chart.height = "Share of voice through time", 22, 10
    chart.title.overlay = False
    chart.x_axis.delete = chart.y_axis.delete = False
    chart.y_axis.scaling.min, chart.y_axis.number_format = 0, "0%"
    return chart
