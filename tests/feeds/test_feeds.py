import codecs
import csv
import errno
import gzip
import json
import os
import shutil
import sys
from pathlib import Path
from unittest.mock import Mock

import openpyxl
import pytest
from scrapy import Spider
from scrapy.crawler import Crawler

from tests import server
from tests.feeds.samples import FeedRun, sample
from tests.server import NAMES, list_page
from topkcrawler.errors import InputError
from topkcrawler.exporters import ledger
from topkcrawler.exporters.extension import Feeds
from topkcrawler.exporters.formats import CsvExporter, XlsxExporter
from topkcrawler.exporters.record_table import FIXED_COLUMNS
from topkcrawler.fatal import fail, fatal_error
from topkcrawler.items import Price

FORMATS = ["jsonl", "json", "csv", "xlsx"]
TABLES = ["csv", "xlsx"]


def table(path):
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path)["Items"].values
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
    return [dict(zip(header, [cell or None for cell in row], strict=True)) for row in rows]


def records(path):
    text = path.read_text(encoding="utf-8")
    return json.loads(text) if path.suffix == ".json" else [json.loads(line) for line in text.splitlines()]


def ids(path):
    if path.suffix[1:] in TABLES:
        return [row["list_id"] for row in table(path) if str(row["rank"]) == "1"]
    return [record["id"] for record in records(path)]


@pytest.fixture(params=FORMATS)
def feed(request, tmp_path):
    return tmp_path / "out" / f"lists.{request.param}"


def test_o_adds_and_capital_o_replaces(feed):
    FeedRun(feed).add(sample(1)).close()
    FeedRun(feed).add(sample(2)).close()
    FeedRun(feed).close()
    assert ids(feed) == ["id1", "id2"]
    FeedRun(feed, overwrite=True).add(sample(3)).close()
    assert ids(feed) == ["id3"]
    assert list(feed.parent.iterdir()) == [feed]


def test_a_crawl_without_lists_leaves_a_file_that_opens(feed):
    FeedRun(feed).close()
    assert ids(feed) == []


@pytest.mark.parametrize("suffix", ["jsonl", "json"])
def test_json_holds_the_record_with_every_character(tmp_path, suffix):
    record = sample(1, note="a\u2028b\x85c \0 😀")
    FeedRun(path := tmp_path / f"lists.{suffix}").add(record).close()
    assert records(path) == [record.to_dict()]
    assert "Café" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", TABLES)
def test_attributes_seen_late_or_in_a_later_crawl_get_columns(tmp_path, suffix):
    path = tmp_path / f"lists.{suffix}"
    FeedRun(path).add(sample(1), sample(2, Weight="1 kg", **{"=odd": "a"})).close()
    FeedRun(path).add(sample(3, Colour="red", Weight="2 kg", **{"=odd": "b"})).close()
    rows = table(path)[::2]
    assert [(row["Weight"], row["Colour"]) for row in rows] == [(None, None), ("1 kg", None), ("2 kg", "red")]
    assert [row["'=odd" if suffix == "csv" else "=odd"] for row in rows] == [None, "a", "b"]


def test_one_bad_item_spoils_nothing(feed):
    bad, odd = sample(2, thing=object()), sample(3, half="\ud83d")
    odd.items[0].price = Price(float("inf"))
    run = FeedRun(feed).add(sample(1), bad, odd).close()
    assert ids(feed) == ["id1", "id3"]
    assert run.stats.get_value("topk/feed/bad_items") == 1
    assert run.failure is None
    assert b"Infinity" not in feed.read_bytes()


def test_a_file_of_another_kind_is_refused_before_the_crawl(feed):
    feed.parent.mkdir()
    feed.write_bytes(content := b"\x89PNG\r\n\0\0\0\1 not ours")
    run = FeedRun(feed).close()
    assert not run.opened
    assert str(feed) in run.failure and "-O" in run.failure
    assert feed.read_bytes() == content
    FeedRun(feed, overwrite=True).add(sample(1)).close()
    assert ids(feed) == ["id1"]


def test_a_path_that_cannot_be_written_is_refused_before_the_crawl(feed):
    feed.mkdir(parents=True)
    run = FeedRun(feed, overwrite=True)
    assert not run.opened
    assert "Is a directory" in run.failure


def test_a_crawl_that_fails_at_once_keeps_the_old_file(feed):
    FeedRun(feed).add(sample(1)).close()
    run = FeedRun(feed, overwrite=True)
    fail(run.crawler, "Every seed failed.")
    run.close()
    assert ids(feed) == ["id1"]


@pytest.mark.parametrize(("tail", "kept"), [(b'{"id": "torn', []), (b'{"id": "whole"}', ["whole"])])
def test_an_open_last_line_is_mended(tmp_path, tail, kept):
    (path := tmp_path / "lists.jsonl").write_bytes(b'{"id": "old"}\n' + tail + b" " * 200_000)
    FeedRun(path).add(sample(1)).close()
    assert ids(path) == ["old", *kept, "id1"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8"])
def test_a_csv_file_that_excel_saved_is_extended_in_its_own_layout(tmp_path, encoding):
    path = tmp_path / "lists.csv"
    path.write_text('My lists\n\nName;notes;RANK\nCrème;"one\ntwo; three";1;stray\n', encoding=encoding)
    FeedRun(path).add(sample(1, Weight="1 kg")).close()
    assert path.read_bytes().count(codecs.BOM_UTF8) == 1
    with path.open(encoding="utf-8-sig", newline="") as file:
        title, _, header, old, new, _ = csv.reader(file, delimiter=";")
    assert title == ["My lists"]
    assert old[:5] == ["Crème", "one\ntwo; three", "1", "stray", ""]
    assert new[:4] == ["Café 1.1", "", "1", ""]
    assert (header[-1], new[-1]) == ("Weight", "1 kg")


def test_a_workbook_keeps_what_its_owner_added(tmp_path):
    FeedRun(path := tmp_path / "lists.xlsx").add(sample(1, sum="=1+1")).close()
    book = openpyxl.load_workbook(path)
    book.create_sheet("Mine", 0)["A1"] = "=COUNTA(Items!C:C)"
    book.save(path)
    FeedRun(path).add(sample(2, sum="=2+2")).close()
    book = openpyxl.load_workbook(path)
    assert book["Mine"]["A1"].data_type == "f"
    assert {cell.data_type for row in book["Items"] for cell in row} == {"s", "n", "b"}
    assert [row["sum"] for row in table(path)[::2]] == ["=1+1", "=2+2"]


def test_a_link_and_the_mode_of_the_file_are_kept(feed):
    FeedRun(feed).add(sample(1)).close()
    feed.chmod(0o640)
    (link := feed.with_stem("link")).symlink_to(feed)
    FeedRun(link).add(sample(2)).close()
    assert link.is_symlink()
    assert feed.stat().st_mode & 0o777 == 0o640
    assert ids(feed) == ["id1", "id2"]


def test_two_crawls_share_a_jsonl_feed_but_no_other(feed):
    first, second = FeedRun(feed), FeedRun(feed)
    if feed.suffix == ".jsonl":
        second.add(sample(2))
    else:
        assert "another crawl" in second.failure
    second.close()
    first.add(sample(1)).close()
    assert ids(feed) == (["id2", "id1"] if feed.suffix == ".jsonl" else ["id1"])


@pytest.mark.parametrize("overwrites", [(True, True), (True, False), (False, True)])
def test_a_crawl_that_replaces_a_jsonl_feed_shares_it_with_none(tmp_path, overwrites):
    first, second = (FeedRun(tmp_path / "lists.jsonl", overwrite=overwrite) for overwrite in overwrites)
    assert (first.failure, "another crawl" in second.failure) == (None, True)
    first.add(sample(1))
    second.close()
    assert not FeedRun(tmp_path / "lists.jsonl", overwrite=True).close().opened
    first.close()
    assert [ids(path) for path in tmp_path.iterdir()] == [["id1"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252", "shift_jis"])
@pytest.mark.parametrize("headed", [True, False])
def test_a_csv_feed_obeys_scrapys_options_also_when_it_is_added_to(tmp_path, encoding, headed):
    kwargs = {"delimiter": "~", "include_headers_line": headed}
    options = {"encoding": encoding, "fields": ["rank", "name", "city"], "item_export_kwargs": kwargs}
    for number in (1, 2):
        FeedRun(path := tmp_path / "lists.csv", options=options).add(sample(number, City="東京")).close()
    rows = [f"{rank}~Café {number}.{rank}~東京\r\n" for number in (1, 2) for rank in (1, 2)]
    assert path.read_bytes() == "".join(["rank~name~city\r\n"] * headed + rows).encode(
        encoding, "xmlcharrefreplace"
    )


def test_a_killed_jobs_csv_file_is_finished_with_its_own_options(tmp_path):
    job, options = str(tmp_path / "job"), {"item_export_kwargs": {"delimiter": ";"}}
    FeedRun(path := tmp_path / "a.csv", options=options, JOBDIR=job, TOPK_TABLE="narrow").add(
        sample(1)
    ).kill()
    FeedRun(tmp_path / "b.csv", JOBDIR=job).close()
    assert path.read_text("utf-8").splitlines()[0].endswith(";price_has_free_plan;attributes")
    assert path.read_bytes().startswith(codecs.BOM_UTF8)


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ({"encoding": "klingon"}, {}),
        ({"item_export_kwargs": {"delimiter": ";;"}}, {}),
        ({}, {"TOPK_TABLE": "tall"}),
    ],
)
def test_an_option_that_cannot_be_used_is_refused_before_the_crawl(tmp_path, options, settings):
    with pytest.raises(InputError, match=r"klingon|delimiter|TOPK_TABLE"):
        FeedRun(tmp_path / "lists.csv", options=options, **settings)


@pytest.mark.parametrize("suffix", TABLES)
def test_a_spiders_own_items_get_a_row_each(tmp_path, suffix):
    FeedRun(path := tmp_path / f"pages.{suffix}").add({"url": "a"}, {"url": "b", "tags": ["x", "y"]}).close()
    assert table(path) == [{"url": "a", "tags": None}, {"url": "b", "tags": "x; y"}]


@pytest.mark.parametrize("suffix", TABLES)
def test_a_table_of_the_first_release_gains_the_new_columns_at_its_end(tmp_path, suffix):
    path = Path(shutil.copy(Path(__file__).parent.parent / f"stored/feed-1.{suffix}", tmp_path))
    before, record = table(path), sample(1, PRICE="$5")
    record.language = "en"
    FeedRun(path).add(record).close()
    *old, _, new = table(path)
    assert list(new) == [*before[0], *list(FIXED_COLUMNS)[len(before[0]) - 1 :]]
    assert [{name: row[name] for name in before[0]} for row in old] == before
    assert (new["Price"], new["list_language"], old[0]["list_language"]) == ("$5", "en", None)


def test_an_old_files_attribute_is_not_taken_for_a_new_column_and_keeps_its_spellings(tmp_path):
    (path := tmp_path / "lists.csv").write_text("rank,name,Rating value,Score,SCORE\n1,Old,good,1,2\n")
    FeedRun(path).add(sample(1, SCORE="3", **{"Rating value": "fair"})).close()
    new = table(path)[-1]
    assert [new[name] for name in ("Rating value", "rating_value", "Score", "SCORE")] == [
        "fair",
        None,
        None,
        "3",
    ]


def test_a_feeds_ending_may_be_in_capitals(tmp_path):
    (tmp_path / "a.html").write_text(list_page())
    assert (
        server.run(tmp_path, "crawl", "seeds", "-a", "seeds=a.html", "-O", "A.CSV", "-O", "b.Jsonl").status
        == 0
    )
    assert ([row["name"] for row in table(tmp_path / "A.CSV")], len(records(tmp_path / "b.Jsonl"))) == (
        NAMES,
        1,
    )


def test_scrapys_feed_options_work(tmp_path):
    fields = {"fields": {"name": "Thing", "Weight": "Mass"}}
    FeedRun(path := tmp_path / "lists.csv", options=fields).add(sample(1, Weight="1 kg")).close()
    assert table(path)[0] == {"Thing": "Café 1.1", "Mass": "1 kg"}

    zipped = {"postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}
    FeedRun(path := tmp_path / "zipped.csv", options=zipped).add(sample(1), sample(2, Late="x")).close()
    path.write_bytes(gzip.decompress(path.read_bytes()))
    assert table(path)[-1]["Late"] == "x"


def test_lists_of_a_killed_crawl_reach_the_file_with_the_next_one(feed):
    FeedRun(feed).add(sample(1)).close()
    FeedRun(feed).add(sample(2)).kill()
    assert ids(feed)[0] == "id1"
    FeedRun(feed).add(sample(3)).close()
    assert ids(feed) == ["id1", "id2", "id3"]


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_job_writes_each_list_once(feed, tmp_path, overwrite):
    FeedRun(feed).add(sample(0)).close()
    job = {"overwrite": overwrite, "JOBDIR": str(tmp_path / "job")}
    FeedRun(feed, **job).add(sample(1), sample(2)).kill()
    FeedRun(feed, **job).add(sample(2), sample(3)).close()
    FeedRun(feed, **job).add(sample(1), sample(4)).kill()
    FeedRun(feed, **job).close()
    assert ids(feed) == ["id0"] * (not overwrite) + ["id1", "id2", "id3", "id4"]


class Killed(BaseException):
    pass


def die(*args):
    raise Killed


def test_a_kill_between_two_feeds_and_before_the_ledger_repeats_nothing(feed, tmp_path, monkeypatch):
    other, job = tmp_path / "other.jsonl", str(tmp_path / "job")
    run = FeedRun(feed, other, JOBDIR=job).add(sample(1))
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(ledger.Ledger, "note_list", die)
        run.add(sample(2))
    run.kill()
    FeedRun(feed, other, JOBDIR=job).add(sample(2)).close()
    assert ids(feed) == ids(other) == ["id1", "id2"]


@pytest.mark.parametrize("step", ["unlink", "replace"])
def test_a_kill_while_the_file_is_replaced_repeats_nothing(tmp_path, monkeypatch, step):
    FeedRun(path := tmp_path / "lists.csv").add(sample(1)).close()
    run = FeedRun(path).add(sample(2))
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, step, die)
        run.close()
    run.kill()
    FeedRun(path).add(sample(3)).close()
    assert ids(path) == ["id1", "id2", "id3"]


def test_a_job_resumed_into_another_file_finishes_the_first(feed, tmp_path):
    job = str(tmp_path / "job")
    FeedRun(feed, JOBDIR=job).add(sample(1)).kill()
    FeedRun(second := feed.with_stem("second"), JOBDIR=job).add(sample(1), sample(2)).close()
    assert (ids(feed), ids(second)) == (["id1"], ["id2"])


def test_a_full_disk_at_the_end_keeps_the_old_file_and_the_new_lists(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    FeedRun(path := tmp_path / "lists.xlsx").add(sample(1)).close()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space left" in FeedRun(path).add(sample(2)).close().failure
    assert ids(path) == ["id1"]
    FeedRun(path).close()
    assert ids(path) == ["id1", "id2"]


@pytest.mark.parametrize("ending", TABLES)
def test_a_full_disk_spares_the_table_of_a_spider_with_scrapys_own_storage(tmp_path, monkeypatch, ending):
    FeedRun(path := tmp_path / f"lists.{ending}").add(sample(1)).close()
    before, crawler = path.read_bytes(), FeedRun(tmp_path / "other.jsonl").crawler

    def append(number):
        with path.open("ab") as file:
            exporter = {"csv": CsvExporter, "xlsx": XlsxExporter}[ending](crawler, file)
            exporter.start_exporting()
            exporter.export_item(sample(number))
            exporter.finish_exporting()

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
        append(2)
    assert (path.read_bytes(), "No space" in fatal_error(crawler)) == (before, True)
    append(3)
    assert ids(path) == ["id1", "id3"]


@pytest.mark.parametrize(
    ("uri", "module", "words"),
    [
        ("s3://bucket/a.jsonl", "boto3", "pip install boto3"),
        ("gs://bucket/a.jsonl", "google.cloud.storage", "pip install google-cloud-storage"),
        ("carrier://pigeon/a.jsonl", "boto3", "cannot be set up"),
    ],
)
def test_a_feed_that_cannot_be_set_up_is_refused(tmp_path, monkeypatch, uri, module, words):
    monkeypatch.setitem(sys.modules, module, None)
    feeds = {name: {"format": "jsonl"} for name in (str(tmp_path / "a.jsonl"), uri)}
    with pytest.raises(InputError, match=words):
        Feeds(Crawler(Spider, {"FEEDS": feeds}))


@pytest.mark.parametrize("uri", ["carrier://pigeon/a.jsonl", "%(missing)s.jsonl"])
def test_such_a_feed_ends_a_job_before_its_first_request(tmp_path, uri):
    with server.Server({"/": list_page()}) as site:
        refused = server.crawl(tmp_path, "-o", uri, seeds=site.url(), settings={"JOBDIR": "job"})
        assert (refused.status, site.hits, "cannot be set up" in refused.log) == (1, [], True)
        assert server.crawl(tmp_path, seeds=site.url(), settings={"JOBDIR": "job"}).names == [NAMES]
