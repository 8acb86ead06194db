"""A big folder and a big WARC file on all cores, beside one process: `python -m benchmarks.cores`.

It fails unless both give the same records. The wall times need idle cores. The figure by CPU time does not:
it takes the work of the crawl's own process and of its workers to be shared out evenly, after the start-up.
"""

import gzip
import json
import tempfile
from pathlib import Path

from loky import cpu_count

from benchmarks.corpus import corpus_parser
from benchmarks.crawling import RealPages, Run, finished, start
from tests.crawl.archives import record


def write_sources(pages: RealPages, count: int, folder: Path, host: str = "site.invalid") -> dict[str, Path]:
    sources = {"folder": folder / "pages", "WARC": folder / "pages.warc.gz"}
    sources["folder"].mkdir()
    with sources["WARC"].open("wb") as warc:
        for number in range(count):
            body = pages[number][1]
            # Scrambled names: a real folder does not hold its lists at every tenth place.
            (sources["folder"] / f"{hash((number, 0)) % 10**12}.html.gz").write_bytes(gzip.compress(body, 1))
            warc.write(gzip.compress(record(f"https://{host}/{number}", body), 1))
    return sources


def read_records(*feeds: Path) -> list[str]:
    """In a form and an order in which two runs can be compared."""
    lines = (line for feed in feeds for line in feed.read_bytes().splitlines())
    return sorted(json.dumps(json.loads(line), sort_keys=True) for line in lines)


def crawl(source: Path, processes: object) -> tuple[Run, list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        feed = Path(folder, "records.jsonl")
        run = finished(start("crawl", "seeds", f"-aseeds={source}", "-O", feed, TOPK_PROCESSES=processes)())
        return run, read_records(feed)


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--pages", type=int, default=6000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sources = write_sources(RealPages(args.corpus), args.pages, Path(folder))
        (Path(folder) / "one.html").write_text("<title>Nothing</title>")
        start_up = crawl(Path(folder) / "one.html", 1)[0].cpu_seconds
        for name, source in sources.items():
            (one, wanted), (all_cores, found) = crawl(source, 1), crawl(source, "auto")
            if found != wanted or one.stats["topk/fetched"] != all_cores.stats["topk/fetched"]:
                raise SystemExit(f"The {name} gave {len(set(found) ^ set(wanted))} records in one run alone.")
            shared_out = start_up + (all_cores.cpu_seconds - start_up) / cpu_count()
            print(
                f"{name:7}{one.stats['topk/fetched']:,} pages, the same {len(found):,} records: one process "
                f"{one.seconds:.1f} s, {cpu_count()} cores {all_cores.seconds:.1f} s, ratio "
                f"{all_cores.seconds / one.seconds:.2f}, by CPU time {shared_out / one.cpu_seconds:.2f}"
            )


if __name__ == "__main__":
    main()
