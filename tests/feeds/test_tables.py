import codecs
import csv
import errno
import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.feeds.samples import sample
from topkcrawler.commands.library._shared import save_table
from topkcrawler.errors import TopKError
from topkcrawler.exporters import list_table, record_table, workbooks, write_table
from topkcrawler.items import Price, Rating, When, Where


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


def test_the_records_later_fields_follow_the_first_fixed_columns():
    record = sample(1, Rating="4.5/5", Language="Rust")
    record.authors, record.language, record.published, record.decided_by = (
        ["Ann", "Bo"],
        "en",
        "2026-01-05",
        "ranker",
    )
    item = record.items[0]
    item.price, item.rating, item.affiliate, item.destination = (
        Price(9, "USD", "month"),
        Rating(4.5, 5),
        True,
        "x",
    )
    header, rows = list_table([record])
    assert list(zip(header, rows[0], strict=True))[header.index("confidence") + 1 :] == [
        *{"price_period": "month", "rating_value": 4.5, "rating_best": 5, "item_affiliate": True}.items(),
        *{"item_destination": "x", "list_language": "en", "list_authors": "Ann; Bo"}.items(),
        *{"list_published": "2026-01-05", "list_modified": None, "decided_by": "ranker"}.items(),
        *{"price_per": None, "price_is_from": False, "price_has_free_plan": False}.items(),
        *{"Rating": "4.5/5", "Language": "Rust"}.items(),
    ]


def attributes_of(*records, **options):
    header, rows = list_table(records, **options)
    fixed = len(record_table.FIXED_COLUMNS)
    return header[fixed:], [row[fixed:] for row in rows[::2]]


def test_an_attribute_never_takes_a_fixed_column():
    record = sample(1, **{"Name": "a", "rank": "b", "List URL": "c", "": "d"})
    assert attributes_of(record) == (
        ["Name (attribute)", "rank (attribute)", "List URL", "(attribute)"],
        [["a", "b", "c", "d"]],
    )


def test_names_that_differ_only_in_case_or_punctuation_share_a_column():
    first = sample(1, **{"Score": "1", "Wi-Fi": "yes", "Best for": "a"})
    second = sample(2, **{"SCORE:": "2", "score": "9", "WiFi": "no", "best_for…": "b", "Best For": "b"})
    assert attributes_of(first, second) == (
        ["Score", "Wi-Fi", "Best for"],
        [["1", "yes", "a"], ["2; 9", "no", "b"]],
    )


def test_signs_and_numbers_keep_names_apart():
    names = ["Price ($)", "Price (€)", "C", "C#", "C++", "Fat", "Fat %", "USB 3.1", "USB 31", "?", "*"]
    assert attributes_of(sample(1, **dict.fromkeys(names, "x")))[0] == names


def test_a_narrow_table_has_the_attributes_in_one_cell():
    found = attributes_of(sample(1, Weight="1 kg", Colour="red"), sample(2), narrow=True)
    assert found == (["attributes"], [["Weight: 1 kg\nColour: red"], [None]])


def test_text_that_looks_like_a_workbooks_escape_is_escaped():
    text = "a_x000D_b _x005f_x0041_ _x12_"
    with zipfile.ZipFile(written("xlsx", ["a"], [[text]])) as book:
        xml = "".join(
            book.read(name).decode() for name in book.namelist() if "sheet1" in name or "Strings" in name
        )
    assert text in re.sub("_x([0-9A-Fa-f]{4})_", lambda escape: chr(int(escape[1], 16)), xml)


def test_a_table_that_cannot_be_written_whole_leaves_the_old_file(tmp_path):
    def rows():
        yield from [["new"]] * 9999
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "merged.csv").write_text("old")
    with pytest.raises(TopKError, match="No space left"):
        save_table(path, ["name"], rows())
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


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
    monkeypatch.setattr(record_table, "MAX_COLUMNS", len(record_table.FIXED_COLUMNS) + 2)
    header, rows = list_table([sample(1, a="1", b="2", c="3")])
    assert (header[-2:], rows[0][-2:]) == (["a", "more_attributes"], ["1", "b: 2\nc: 3"])


def test_rows_past_the_last_of_a_sheet_go_on_the_next(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_ROWS", 3)
    book = openpyxl.load_workbook(written("xlsx", ["n"], [[1], [2], [3], [4]]))
    assert [[value for (value,) in sheet.values] for sheet in book] == [["n", 1, 2], ["n", 3, 4]]


@given(st.text(st.characters(), max_size=20), st.sampled_from(["csv", "xlsx"]))
def test_any_text_stays_in_its_cell(text, format):
    assert [row[1] for row in read(format, [text, "end"], [[text, "end"]])] == ["end", "end"]
