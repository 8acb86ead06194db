import codecs
import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.feeds.samples import sample
from topkcrawler.exporters import list_table, tables, workbooks, write_table
from topkcrawler.items import Price, When, Where


def written(format, header, rows):
    write_table(file := io.BytesIO(), format, header, rows)
    file.seek(0)
    return file


def read(format, header, rows):
    file = written(format, header, rows)
    if format == "xlsx":
        return [list(row) for row in openpyxl.load_workbook(file).active.values]
    return list(csv.reader(io.TextIOWrapper(file, "utf-8-sig", newline="")))


def test_a_row_has_the_item_and_its_lists_context():
    record = sample(1, Price="$9.50")
    record.when, record.where = When("2026", start="2026-01-01"), Where("Canada", "CA")
    record.items[1].price = Price(9.5, "USD")
    header, rows = list_table([record])
    expected = {
        "list_title": "Top 2, no. 1",
        "list_url": "https://example.com/1",
        "rank": 2,
        "name": "Café 1.2",
        "item_url": None,
        "price_amount": 9.5,
        "when_start": "2026-01-01",
        "where_country": "CA",
        "Price": "$9.50",
    }
    assert expected.items() <= dict(zip(header, rows[1], strict=True)).items()


def test_an_attribute_never_takes_a_fixed_column_or_that_of_another():
    header, rows = list_table([sample(1, **{"Name": "a", "rank": "b", "rank (attribute)": "c", "": "d"})])
    assert header[-4:] == [
        "Name (attribute)",
        "rank (attribute)",
        "rank (attribute) (attribute)",
        "(attribute)",
    ]
    assert rows[0][-4:] == ["a", "b", "c", "d"]


def test_csv_has_the_mark_that_excel_needs():
    assert written("csv", ["é"], [[1], [None]]).read() == codecs.BOM_UTF8 + 'é\r\n1\r\n""\r\n'.encode()


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "＝1"])
def test_text_never_becomes_a_formula(text):
    assert read("csv", [text], [[text]]) == [["'" + text]] * 2
    sheet = openpyxl.load_workbook(written("xlsx", [text], [[text]])).active
    assert [(cell.value, cell.data_type) for (cell,) in sheet] == [(text, "s")] * 2


def test_signed_numbers_stay_as_they_are():
    assert read("csv", ["a"], [["-5", "+1.5%", "-", -2]])[1] == ["-5", "+1.5%", "-", "-2"]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_text_too_long_for_excel_is_cut_with_a_mark(format):
    cell = read(format, ["a"], [["😀" * 20_000]])[1][0]
    assert cell.endswith("😀…")
    assert 32_700 < len(cell.encode("utf-16-le")) // 2 <= 32_767


def test_attributes_past_the_last_column_share_it(monkeypatch):
    monkeypatch.setattr(tables, "MAX_COLUMNS", len(tables.FIXED_COLUMNS) + 2)
    header, rows = list_table([sample(1, a="1", b="2", c="3")])
    assert (header[-2:], rows[0][-2:]) == (["a", "more_attributes"], ["1", "b: 2\nc: 3"])


def test_rows_past_the_last_of_a_sheet_go_on_the_next(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_ROWS", 3)
    book = openpyxl.load_workbook(written("xlsx", ["n"], [[1], [2], [3], [4]]))
    assert [[value for (value,) in sheet.values] for sheet in book] == [["n", 1, 2], ["n", 3, 4]]


@given(st.text(st.characters(), max_size=20), st.sampled_from(["csv", "xlsx"]))
def test_any_text_stays_in_its_cell(text, format):
    assert [row[1] for row in read(format, [text, "end"], [[text, "end"]])] == ["end", "end"]
