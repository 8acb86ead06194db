import gzip
import io
import logging
from contextlib import suppress
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topkcrawler.crawl.seeds.arguments import ArgumentError, Arguments, Shard
from topkcrawler.crawl.seeds.defaults import seeds_for_shard
from topkcrawler.crawl.seeds.seed_values import read_seeds, split_seeds
from topkcrawler.crawl.seeds.urls import url_seed
from topkcrawler.errors import InputError

A, B = "https://a.example/best", "https://b.example/"


@pytest.mark.parametrize(
    ("value", "seeds"),
    [
        (f"{A},{B}", [A, B]),
        (f"{A}, b.example,", [A, "b.example"]),
        ("a.example,b.example", ["a.example", "b.example"]),
        ("https://a.example/7,12,best.html,b.example", ["https://a.example/7,12,best.html", "b.example"]),
        ("https://a.example/?tags=x,y,,z", ["https://a.example/?tags=x,y,,z"]),
        (f"{A},missing.txt", [A, "missing.txt"]),
        ("https://a.example,missing", ["https://a.example", "missing"]),
    ],
)
def test_splits_at_commas_outside_urls(value, seeds):
    assert split_seeds(value) == seeds


def test_keeps_the_commas_of_an_existing_path(tmp_path):
    page = tmp_path / "laptops, cheap,new.html"
    page.touch()
    assert split_seeds(f"{A},{page},{B}") == [A, str(page), B]


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("example.com", "https://example.com/"),
        ("www.example.co.uk/best?utm_source=x#top", "https://www.example.co.uk/best"),
        ("HTTP://example.com/a b", "http://example.com/a%20b"),
        ("bücher.example", "https://xn--bcher-kva.example/"),
        ("localhost:8000", "http://localhost:8000/"),
        ("127.0.0.1", "http://127.0.0.1/"),
        ("http://[::1]:8000", "http://[::1]:8000/"),
        ("http://intranet/", "http://intranet/"),
        *(
            (text, None)
            for text in ("seeds.txt", "page.html", "3.14", "shop", "me@example.com", "ftp://example.com/")
        ),
        *((text, None) for text in ("http://", "http://a.example:port/", "http://a b/", "http://[", "")),
    ],
)
def test_tells_addresses_from_other_text(text, url):
    seed = url_seed(text)
    assert (seed and seed.url) == url


def test_a_login_is_kept_apart_from_the_address():
    seed = url_seed("https://ann:p%40ss@a.example/")
    assert (seed.url, seed.login) == ("https://a.example/", ("ann", "p@ss"))
    assert "p@ss" not in repr(seed)


def seeds_in(tmp_path, content, name="seeds.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [seed.url for seed in read_seeds([str(tmp_path / name)]).urls]


@pytest.mark.parametrize("name", ["seeds.txt", "seeds.csv"])
@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}\n",
        f"\ufeff{A}\r\n\r\n  b.example  ",
        f"{A}\r{B}\r",
        f"{A}\r\n{B}".encode("utf-16"),
        f"{A}\r\n{B}".encode("utf-16-be"),
        pytest.param(gzip.compress(f"{A}\n{B}".encode()), id="gzip"),
        f"# mine\n{A}  # good\n#https://c.example/\n{B}\n{A}",
        f"url\n{A}\n{B}",
        f"My sites\n\nName;URL;Visits\nCafé;{A};1,5\nB;b.example;2".encode("cp1252"),
        f'sep=,\n"name","link"\n"A, Inc.","{A}"\n"B","{B}"\n,\n',
        f"1\tBooking.com\t{A}\n2\tB\tb.example",
        f"#,Logo URL,Website\n1,https://cdn.example/a,{A}\n2,https://cdn.example/b,{B}",
        f"Exported from https://tool.example/ today,,\nid,url,notes\n1,{A},\n2,{B},see https://c.example/",
        f"{A}|first one\n{B}|second one",
        f"{A},{B}",
        f"- [A]({A})\n- <{B}>",
        f"<urlset><url><loc>{A}</loc></url><url><loc>{B}</loc></url></urlset>",
    ],
)
def test_reads_seed_files_as_people_save_them(tmp_path, content, name):
    assert seeds_in(tmp_path, content, name) == [A, B]


@pytest.mark.parametrize(("name", "heading"), [("seeds.txt", ""), ("seeds.csv", "url\n")])
def test_one_column_keeps_the_commas_of_its_urls(tmp_path, name, heading):
    urls = ["https://a.example/7,1,best.html", "https://a.example/?ids=1,2;3"]
    assert seeds_in(tmp_path, heading + "\n".join(urls), name) == urls


def test_reads_a_workbook_with_its_links_and_without_its_hidden_sheets(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["My sites"],
        [],
        ["Name", "Website", "Visits"],
        ["Booking.com", A, 1.5],
        ["B", "b.example", 2],
    ):
        book.active.append(row)
    linked = book.create_sheet()
    linked["A1"], linked["A1"].hyperlink = "A guide", "https://c.example/"
    linked["A2"] = '=HYPERLINK("https://d.example/", "Another")'
    hidden = book.create_sheet()
    hidden["A1"], hidden.sheet_state = "https://old.example/", "hidden"
    book.create_sheet()["A1"] = "Notes"
    book.save(saved := io.BytesIO())
    assert seeds_in(tmp_path, saved.getvalue(), "Seeds.XLSX") == [
        A,
        B,
        "https://c.example/",
        "https://d.example/",
    ]
    with pytest.raises(InputError, match=r"is no \.xlsx workbook"):
        seeds_in(tmp_path, saved.getvalue()[:500], "seeds.xlsx")


def workbook(cells):
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_cell_far_below_the_rest_costs_no_more_than_another(tmp_path, caplog):
    content = workbook({"A1": "Name", "C1": "URL", "C2": A, "C9": B, "CV1048576": "stray"})
    assert seeds_in(tmp_path, content, "seeds.xlsx") == [A, B]
    assert "line 1048576: 'stray'" in caplog.text


@given(
    st.dictionaries(
        st.sampled_from(["A1", "B1", "A2", "C2", "B7"]),
        st.sampled_from([B, "url", "# note", "=HYPERLINK(A1)", "=1/0", True, 1.5, date(2026, 1, 5)]),
    )
)
def test_no_other_cell_keeps_a_workbooks_seed_from_being_read(tmp_path_factory, cells):
    assert seeds_in(tmp_path_factory.mktemp("seeds"), workbook(cells | {"B9": A}), "seeds.xlsx")[-1] == A


def test_a_line_that_is_no_seed_is_reported_by_number(tmp_path, caplog):
    assert seeds_in(tmp_path, f"url\n{A}\n\nnot a seed\nhtp://ann:secret@typo\n{B}") == [A, B]
    warnings = [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]
    assert len(warnings) == 2
    assert "line 4: 'not a seed'" in warnings[0]
    assert "line 5" in warnings[1]
    assert "secret" not in caplog.text


def test_a_seed_file_names_saved_sources_relative_to_itself(tmp_path):
    (tmp_path / "one.warc.gz").touch()
    (tmp_path / "paths.txt").write_text("one.warc.gz\n")
    assert read_seeds([str(tmp_path / "paths.txt")]).saved == [(tmp_path / "one.warc.gz").resolve()]


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "holds no seeds"), (b"a\nb", "Line 1"), (b"PK\3\4\0\0\0", "not text")]
)
def test_refuses_a_file_without_seeds(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        seeds_in(tmp_path, content)


def test_refuses_a_folder_without_pages(tmp_path):
    with pytest.raises(InputError, match="holds no saved page"):
        read_seeds([str(tmp_path)])


PIECES = st.sampled_from([A, "b.example", "http://", "[", "]", "@", ":", "/", "url", *',;\t|"\n\r#<%~\0 '])
TEXT = st.lists(PIECES | st.text(max_size=5), max_size=20).map("".join)


@given(TEXT, st.sampled_from(["utf-8", "utf-16"]))
def test_any_seed_file_gives_web_addresses_or_a_clear_error(tmp_path_factory, text, encoding):
    with suppress(InputError):
        urls = seeds_in(tmp_path_factory.mktemp("seeds"), text.encode(encoding))
        assert all(url.startswith(("http://", "https://")) and url.isascii() for url in urls)


@given(TEXT)
def test_splitting_loses_only_commas_and_spaces(text):
    assert "".join("".join(split_seeds(text)).replace(",", "").split()) == "".join(
        text.replace(",", "").split()
    )


@pytest.mark.parametrize(
    ("given_", "message"),
    [
        ({"depth": "two"}, "depth must be a whole number"),
        ({"max_pages": "-1"}, "max_pages must be a whole number"),
        ({"shard": "0/2"}, "I from 1 to N"),
        ({"shard": "3/2"}, "I from 1 to N"),
        ({"seed": "x"}, "Did you mean seeds"),
        ({"seeds": " "}, "seeds is empty"),
    ],
)
def test_refuses_bad_arguments(given_, message):
    with pytest.raises(ArgumentError, match=message):
        Arguments.read({"depth": 2, "max_pages": 0, **given_})


def test_reads_arguments_and_lets_scrapyds_by():
    arguments = Arguments.read({"depth": " 3", "max_pages": "10,000", "shard": "2/4", "_job": "x"})
    assert (arguments.depth, arguments.max_pages, arguments.shard) == (3, 10_000, Shard(2, 4))


def test_a_shard_takes_whole_sites():
    seeds = [url_seed(text) for text in ("a.com/1", "www.a.com/2", "b.com", "c.com", "a.com/3")]
    assert seeds_for_shard(seeds, Shard(2, 2), depth=0) == [seeds[2]]
    assert seeds_for_shard(seeds, Shard(1, 2), depth=0) == [*seeds[:2], *seeds[3:]]
