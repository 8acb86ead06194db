"""Pages as people save them."""

import base64
import gzip
import json
import tracemalloc
import zipfile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from tests.crawl.archives import har, mhtml, record, webarchive, zip_of, zipped
from tests.crawl.walls import CLOUDFLARE
from tests.pipelines.pages import RANKED, WALKS, paginated, part
from tests.server import NAMES, Server, crawl, list_page, run
from topkcrawler.crawl.archives.entries import saved_entries
from topkcrawler.crawl.archives.saved_requests import response_of
from topkcrawler.crawl.seeds.arguments import Shard
from topkcrawler.crawl.seeds.seed_values import read_seeds
from topkcrawler.errors import InputError, TopKError
from topkcrawler.page.decoding import MAX_PAGE_BYTES

CAFES = ["Café Aster", *NAMES[1:]]
PAGE = list_page(names=CAFES)
URL = "https://a.example/best"
WARC = b"".join(zipped(record(f"{URL}/{number}", PAGE) for number in range(6)))
FILES = {
    "a.mhtml": mhtml(URL, PAGE),
    "a.har": har((URL, 200, {"text": PAGE})),
    "a.webarchive": webarchive(URL, PAGE),
    "a.wacz": zip_of({"archive/data.warc.gz": WARC, "datapackage.json": "{}"}, zipfile.ZIP_STORED),
    "a.zip": zip_of({"page.html": PAGE, "crawl.warc.gz": WARC}),
}
TO_DAMAGE = FILES | {
    f"{method}.zip": zip_of({"page": PAGE, "crawl.warc.gz": WARC}, method)
    for method in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
}


def with_links(top="", head=""):
    """A saved page whose first item has a link and a saved picture, and whose second a picture on the web."""
    page = top + PAGE.replace("</head>", f"{head}</head>")
    for name, picture in zip(
        CAFES, ["./My page_files/1.jpg", *(f"/{n}.jpg" for n in range(2, 6))], strict=True
    ):
        page = page.replace(
            f"{name}</h2>", f'<a href="../shop/{name[0]}">{name}</a></h2><img src="{picture}">'
        )
    return page


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One crawl of a folder with a file of each kind: the result, its records by address, and the server."""
    folder = tmp_path_factory.mktemp("saved") / "pages"
    with Server() as server:
        at = server.url
        walks = paginated([at("/har-walks"), at("/har-walks?page=2")])
        files = {
            "a.mhtml": mhtml(at("/mhtml"), PAGE.replace("Air", "Air<i> (advert)</i>"), "i { display: none }"),
            "mhtml without an ending": mhtml(at("/unnamed"), PAGE).replace(b"\r\n", b" \r\n"),
            "a.har": har(
                (at("/har"), 200, {"text": PAGE}),
                (
                    at("/har-64"),
                    200,
                    {"text": base64.b64encode(PAGE.encode()).decode(), "encoding": "base64"},
                ),
                (at("/har-gone"), 404, {"text": PAGE}),
                (at("/har-bodiless"), 200, {"size": 900}),
                *((url, 200, {"text": html}) for url, html in walks.items()),
            ),
            "a.webarchive": webarchive(at("/safari"), PAGE),
            "a.wacz": zip_of(
                {"archive/a.warc.gz": zipped([record(at("/wacz"), PAGE)])[0], "pages/p.jsonl": ""}
            ),
            "a.zip": zip_of(
                {
                    "../up.html": PAGE,
                    "__MACOSX/._a.html": "x",
                    "inner.zip": "",
                    **paginated(["w.html", "w-2.html"]),
                }
            ),
            "bomb.zip": zip_of({"a.html": b" " * (MAX_PAGE_BYTES + 1)}),
            "broken.zip": b"PK\x03\x04 and no more",
            "broken.har": FILES["a.har"][:300],
            "cut.warc": record(at("/cut"), part(RANKED).partition("<h2>11.")[0]).replace(
                b"WARC-Type", b"WARC-Truncated: length\r\nWARC-Type"
            ),
            "index.html?p=5": PAGE,
            "best.php": PAGE.encode("utf-16"),
            "check.html": CLOUDFLARE,
            "photo.jpg": b"\xff\xd8\xff",
            "notes.txt": at("/not-a-seed"),
            "My page.html": with_links(f"<!-- saved from url=(0030){at('/guides/chrome')} -->"),
            "My page_files/frame.html": list_page(),
            "lone_files/page.html": PAGE,
            "single.html": with_links(
                f"<!--\n Page saved with SingleFile \n url: {at('/guides/single')} \n-->"
            ),
            "canonical.html": with_links(head=f'<link rel="canonical" href="{at("/guides/canonical")}">'),
        }
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        result = crawl(folder.parent, seeds=folder, settings={"TOPK_REPORT": "report.jsonl"})

    def short(url):
        return url.removeprefix(f"{folder.as_uri()}/").removeprefix(at(""))

    result.report = {short(url): row for url, row in result.report.items()}
    return result, {short(record["url"]): record for record in result.records}, server


def test_each_kind_is_read_and_no_request_is_made(folder):
    result, records, server = folder
    assert (result.status, server.hits, "Traceback" in result.log) == (0, [], False)
    found = {url: [item["name"] for item in record["items"]] for url, record in records.items()}
    pages = [
        "/mhtml",
        "/unnamed",
        "/har",
        "/har-64",
        "/safari",
        "/wacz",
        "a.zip/up.html",
        "index.html%3Fp%3D5",
    ]
    pages += ["best.php", "My%20page.html", "lone_files/page.html", "single.html", "canonical.html"]
    assert found == dict.fromkeys(pages, CAFES) | {
        "/har-walks": WALKS,
        "a.zip/w.html": WALKS,
        "/cut": WALKS[:10],
    }
    assert [url for url, record in records.items() if not record["complete"]] == ["/cut"]
    assert records["/mhtml"]["fetched_at"] == records["/har"]["fetched_at"] == "2026-01-05T09:30:00Z"


def test_what_is_passed_over_is_counted_and_named(folder):
    result, *_ = folder
    assert "4 files and 3 records passed over" in result.log
    assert "1 failed: not saved (1)." in result.log
    assert "3 skipped: 2 damaged, 1 too large." in result.log
    reasons = {
        "My%20page_files/frame.html": "a frame of My page.html",
        "photo.jpg": "no saved page",
        "a.zip/inner.zip": "within a zip file",
        "/mhtml/frame": "a part of a page",
        "/har-gone": "HTTP 404",
        "/har-bodiless": "without its body",
        "broken.zip": "zip file is damaged",
        "broken.har": "no HAR file",
        "check.html": "bot check",
    }
    assert {url: words for url, words in reasons.items() if words in result.report[url]["reason"]} == reasons


@pytest.mark.parametrize(
    ("name", "path"),
    [("My%20page.html", "chrome"), ("single.html", "single"), ("canonical.html", "canonical")],
)
def test_links_resolve_against_the_known_address(folder, name, path):
    _, records, server = folder
    record = records[name]
    assert (record["canonical_url"], record["site"]) == (server.url(f"/guides/{path}"), "127.0.0.1")
    assert (record["items"][1]["url"], record["items"][1]["image"]) == (
        server.url("/shop/B"),
        server.url("/2.jpg"),
    )


def test_a_picture_that_was_saved_with_its_page_stays_a_file(folder):
    record = folder[1]["My%20page.html"]
    assert record["items"][0]["image"].replace(" ", "%20") == record["url"].replace(".html", "_files/1.jpg")


def test_extract_reads_them_in_the_order_given(tmp_path):
    for name in ("a.mhtml", "a.webarchive"):
        (tmp_path / name).write_bytes(
            FILES[name].replace(b"a.example/best", f"a.example/{name[2] * 4}".encode())
        )
    (tmp_path / "b.html").write_text(list_page())
    result = run(
        tmp_path, "extract", "a.webarchive", "b.html", "a.mhtml", "--json", "-s", "TOPK_RENDER=never"
    )
    records = list(map(json.loads, result.output.splitlines()))
    assert [(record["url"][-4:], record["items"][0]["name"]) for record in records] == [
        ("wwww", CAFES[0]),
        ("html", NAMES[0]),
        ("mmmm", CAFES[0]),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *((name, FILES[name]) for name in FILES),
        ("capture", FILES["a.har"]),
        ("capture", FILES["a.webarchive"]),
        ("capture.dat", WARC),
        ("a.mhtml.gz", gzip.compress(FILES["a.mhtml"])),
        ("page.txt", f"\ufeff<!-- a note -->\n{PAGE}".encode()),
        ("view.aspx", f'<p><a href="{URL}">A fragment</a>'.encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_as_a_seed_none_is_taken_for_a_list_of_addresses(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content)
    (tmp_path / "seeds.txt").write_text(f"./{name}")
    for seed in (path, tmp_path / "seeds.txt"):
        seeds = read_seeds([str(seed)])
        assert (seeds.urls, seeds.saved) == ([], [path])


def test_a_zip_file_without_pages_is_refused(tmp_path):
    (tmp_path / "a.zip").write_bytes(zip_of({"seeds.csv": URL}))
    with pytest.raises(InputError, match="holds no saved page"):
        read_seeds([str(tmp_path / "a.zip")])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.warc", b"", "without any page inside"),
        ("text.warc.wet", record(URL, "Only text", kind="conversion"), "without any page inside"),
        ("bodiless.har", har((URL, 200, {"size": -1})), "not saved"),
    ],
    ids=["empty", "wet", "bodiless"],
)
def test_an_archive_that_gives_no_page_fails_the_crawl_and_spares_the_feed(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "lists.jsonl").write_text('{"url": "last week"}\n')
    result = crawl(tmp_path, seeds=name)
    assert (result.status, result.urls) == (1, ["last week"])
    assert f"Every seed failed ({cause})" in result.log
    assert ("1 record passed over" in result.log) == name.endswith(".wet")


def test_shards_share_out_the_files_and_the_warc_within_a_zip_file(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    whole, *parts = (
        [(entry.file, entry.place) for entry in saved_entries([tmp_path], shard)]
        for shard in (Shard(), Shard(1, 2), Shard(2, 2))
    )
    assert (len(whole), sorted(whole, key=str)) == (17, sorted(parts[0] + parts[1], key=str))
    assert min(map(len, parts)) >= 6


@example(f"{zipfile.ZIP_LZMA}.zip", 60, 4, b"junk")
@given(st.sampled_from(list(TO_DAMAGE)), st.integers(0, 3000), st.integers(0, 50), st.binary(max_size=20))
def test_damage_gives_only_the_packages_own_errors(tmp_path_factory, name, at, cut, junk):
    path = tmp_path_factory.mktemp("damaged") / name
    at %= len(content := TO_DAMAGE[name])
    path.write_bytes(content[:at] + junk + content[at + cut :])
    for entry in saved_entries([path]):
        try:
            assert entry.problem or isinstance(entry.body().data, bytes)
        except TopKError as error:
            assert str(error).endswith(".")


@example("mimeType", 1)
@example("mimeType", "text/html\ud800")
@given(
    st.sampled_from(["mimeType", "text", "size", "encoding"]),
    st.none() | st.integers() | st.floats() | st.text(max_size=5) | st.lists(st.booleans(), max_size=1),
)
def test_any_value_in_a_har_entry_gives_a_response_or_a_problem(tmp_path_factory, field, value):
    (path := tmp_path_factory.mktemp("har") / "a.har").write_bytes(
        har((URL, 200, {"text": PAGE, field: value}))
    )
    entries = list(saved_entries([path]))
    assert entries
    for entry in entries:
        assert entry.problem or entry.why_no_page or response_of(entry.capture).url == URL


@given(st.sampled_from(["mhtml", "har", "webarchive", "zip"]), st.text(st.characters(categories="LNPSZ")))
def test_any_text_comes_out_of_an_archive_as_it_went_in(tmp_path_factory, kind, text):
    page = f"<p>{text}</p>"
    content = {
        "mhtml": mhtml(URL, page),
        "har": har((URL, 200, {"text": page})),
        "webarchive": webarchive(URL, page, "utf-8"),
        "zip": zip_of({"page.html": page}),
    }
    (path := tmp_path_factory.mktemp("archive") / f"a.{kind}").write_bytes(content[kind])
    assert next(saved_entries([path])).body() == (page.encode(), True)


def read(path):
    """The address of each page with its text, and the reason for each problem."""
    entries = list(saved_entries([path]))
    pages = [each for each in entries if not (each.problem or each.why_no_page)]
    texts = {each.url.rpartition("/")[2]: each.body().data.decode(errors="replace") for each in pages}
    return texts, [str(each.problem) for each in entries if each.problem]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_zip_members_with_one_name_are_all_read(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for name, text in [("a.html", "1"), ("./a.html", "2"), ("a (1).html", "3"), ("a.html", "4")]:
            archive.writestr(name, text)
    assert read(path) == (
        {"a.html": "4", "a%20%281%29.html": "3", "a%20%282%29.html": "2", "a%20%283%29.html": "1"},
        [],
    )


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_member_is_decompressed_no_further_than_it_is_read(tmp_path, method):
    (path := tmp_path / "a.zip").write_bytes(zip_of({"bomb": bytes(8 << 20), "page.html": PAGE}, method))
    tracemalloc.start()
    try:
        assert read(path) == ({"page.html": PAGE}, [])
        assert tracemalloc.get_traced_memory()[1] < 6 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("content", "problems"),
    [
        (har((f"{URL}.png", 200, {"text": "a", "encoding": "base64"}), (URL, 200, {"text": PAGE})), 1),
        (har((URL, "?", {}), (URL, 200, {"text": PAGE})), 1),
        (har((URL, 200, {"text": PAGE, "comment": "XX"})).replace(b"XX", b"\xff\x01"), 0),
    ],
    ids=["image", "status", "bytes"],
)
def test_damage_costs_a_har_file_only_that_entry(tmp_path, content, problems):
    (path := tmp_path / "a.har").write_bytes(content)
    assert read(path) == ({"best": PAGE}, ["Entry 1 is damaged."] * problems)


@pytest.mark.parametrize("name", ["a.mhtml", "unnamed"])
def test_mhtml_with_carriage_returns_for_line_ends(tmp_path, name):
    (tmp_path / "usual.mhtml").write_bytes(usual := mhtml(URL, PAGE))
    (tmp_path / name).write_bytes(usual.replace(b"\r\n", b"\r").replace(b"\n", b"\r"))
    assert read(tmp_path / name) == read(tmp_path / "usual.mhtml")


@pytest.mark.parametrize("name", ["a.har.zip", "a.har"])
def test_a_har_file_with_attachments_as_playwright_saves_it(tmp_path, chromium, name):
    (folder := tmp_path / "saved").mkdir()
    with Server({"/best": PAGE}) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        context = browser.new_context(record_har_path=folder / name, record_har_content="attach")
        context.new_page().goto(server.url("/best"))
        context.close()
    assert read(folder) == ({"best": PAGE}, [])


def test_a_har_file_names_no_attachment_outside_its_folder(tmp_path):
    (tmp_path / "secret.html").write_text(PAGE)
    (tmp_path / "saved").mkdir()
    (path := tmp_path / "saved/a.har").write_bytes(har((URL, 200, {"_file": "../secret.html"})))
    assert read(path) == ({}, ["Entry 1 is damaged."])
