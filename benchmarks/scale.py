"""What a page costs in a WARC file and in a crawl, with and without a job: python -m benchmarks.scale

The pages are the corpus's, one in ten a list. Times are CPU times, less that of starting up.
"""

import io
import re
import resource
import shutil
import sys
import tempfile
import zlib
from pathlib import Path

import redis
from warcio.warcwriter import WARCWriter

from benchmarks.corpus import Corpus, corpus_parser
from tests.jobs.harness import crawl_arguments, redis_server
from tests.server import Server, run

_OTHER_HOST = re.compile(rb"https?://|(?<=[\"'=])//", re.IGNORECASE)


def mixed_pages(corpus: Corpus) -> list[bytes]:
    """The corpus's pages, with every link turned to the server that they are put on."""
    rows = corpus.labels()
    others = [row for row in rows if row["kind"] == "none"]
    lists = [row for row in rows if row["kind"] == "counted"][: len(others) // 9]
    return [_OTHER_HOST.sub(b"/", corpus.html(row)) for row in others + lists]


def crawl_cost(folder: Path, seeds: object, *flags: str, **settings: object) -> tuple[float, int]:
    """The CPU seconds of a crawl, and the pages that it fetched."""
    settings["TOPK_PROCESSES"] = 1
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = run(folder, *crawl_arguments(seeds, "-O", "lists.jsonl", *flags, **settings), timeout=1800)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    fetched = re.search(r"([\d,]+) pages? fetched", result.log)
    if result.status or not fetched:
        sys.exit(result.log)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, int(
        fetched[1].replace(",", "")
    )


def write_warc(path: Path, pages: list[bytes]) -> Path:
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for number, page in enumerate(pages):
            url, body = f"https://site{number}.example/", io.BytesIO(page)
            writer.write_record(
                writer.create_warc_record(url, "resource", body, warc_content_type="text/html")
            )
    return path


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    options = parser.parse_args()
    pages = mixed_pages(options.corpus)
    print(f"A page: {sum(map(len, pages)) / len(pages) / 1000:.0f} kB")

    def answer(hit):
        return None if hit.path == "/robots.txt" else pages[zlib.crc32(hit.path.encode()) % len(pages)]

    with tempfile.TemporaryDirectory() as scratch, Server(answer) as server:
        folder = Path(scratch)
        start_up, _ = crawl_cost(folder, write_warc(folder / "one.warc.gz", pages[-1:]))

        def measure(name: str, seeds: object, *flags: str, **settings: object) -> int:
            seconds, fetched = crawl_cost(folder, seeds, *flags, **settings)
            print(f"{name}: {(seconds - start_up) / fetched * 1000:.1f} ms a page, over {fetched} pages")
            return fetched

        warc = write_warc(folder / "pages.warc.gz", pages * max(options.pages // len(pages), 1))
        archived = measure("WARC", warc)
        print(f"  the file: {warc.stat().st_size / archived / 1000:.0f} kB a page")
        crawl = (server.url(), "-a", "depth=9", "-a", f"max_pages={options.pages}")
        measure("Crawl", *crawl)
        measure("Crawl with JOBDIR", *crawl, JOBDIR="job")
        if program := shutil.which("redis-server"):
            with redis_server(program, folder) as url, redis.Redis.from_url(url) as client:
                fetched = measure("Crawl with Redis", *crawl, TOPK_REDIS_URL=url)
                seconds = sum(client.info("cpu")[name] for name in ("used_cpu_user", "used_cpu_sys"))
                seen, size = client.scard("seeds:dupefilter"), client.memory_usage("seeds:dupefilter", 0)
            print(f"  redis-server: {seconds / fetched * 1000:.2f} ms and {size / fetched:.0f} bytes a page")
            print(f"  ({seen / fetched:.1f} addresses queued for each page fetched)")


if __name__ == "__main__":
    main()
