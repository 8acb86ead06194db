"""A big folder and a big WARC file in two shards, beside one process: `python -m benchmarks.shards`.

It needs two idle cores.
"""

import gzip
import tempfile
import time
from pathlib import Path

from benchmarks.crawling import RealPages, finished, options, start
from tests.crawl.archives import record


def write_sources(pages: RealPages, count: int, folder: Path) -> dict[str, Path]:
    sources = {"folder": folder / "pages", "WARC": folder / "pages.warc.gz"}
    sources["folder"].mkdir()
    with sources["WARC"].open("wb") as warc:
        for number in range(count):
            body = pages[number][1]
            # Scrambled names: a real folder does not hold its lists at every tenth place.
            (sources["folder"] / f"{hash((number, 0)) % 10**12}.html.gz").write_bytes(gzip.compress(body, 1))
            warc.write(gzip.compress(record(f"https://site.invalid/{number}", body), 1))
    return sources


def crawl(source: Path, parts: int) -> tuple[float, float, int]:
    """The seconds until the last shard ends, the CPU seconds of the busiest, and the pages read."""
    began = time.monotonic()
    waits = [
        start("crawl", "seeds", "-a", f"seeds={source}", "-a", f"shard={n + 1}/{parts}") for n in range(parts)
    ]
    runs = [finished(wait()) for wait in waits]
    pages = sum(run.stats["topk/fetched"] for run in runs)
    return time.monotonic() - began, max(run.cpu_seconds for run in runs), pages


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--pages", type=int, default=6000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, source in write_sources(
            RealPages(args.shared / "corpus"), args.pages, Path(folder)
        ).items():
            (one, one_cpu, pages), (two, two_cpu, sharded_pages) = crawl(source, 1), crawl(source, 2)
            if pages != sharded_pages:
                raise SystemExit(f"One process read {pages} pages, and two shards {sharded_pages}.")
            print(
                f"{name:7}{pages:,} pages: one process {one:.1f} s ({pages / one:.0f} pages/s), two shards "
                f"{two:.1f} s, ratio {one / two:.2f}, {one_cpu / two_cpu:.2f} by CPU time (target: 1.6)"
            )


if __name__ == "__main__":
    main()
