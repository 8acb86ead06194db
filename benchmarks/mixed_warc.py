"""`extract_warc()` where one page in ten is a list, beside trafilatura and beside only unpacking the file.

python -m benchmarks.mixed_warc
"""

import gzip
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import trafilatura
from warcio.archiveiterator import ArchiveIterator

import topkcrawler
from benchmarks.corpus import corpus_parser
from benchmarks.crawling import RealPages
from tests.crawl.archives import record

_PAGES_A_FILE = 30


def unpack(warc: Path) -> Iterator[bytes]:
    with warc.open("rb") as file:
        for entry in ArchiveIterator(file):
            yield entry.content_stream().read()


_READERS: dict[str, Callable[[Path], Iterable[object]]] = {
    "extract_warc()": lambda warc: topkcrawler.extract_warc(warc, on_unread=lambda url, reason: None),
    "trafilatura": lambda warc: map(trafilatura.extract, unpack(warc)),
    "unpacking": unpack,
}


def write_warc(path: Path, pages: Iterable[tuple[str, bytes]]) -> Path:
    path.write_bytes(b"".join(gzip.compress(record(url, body), 6) for url, body in pages))
    return path


def main() -> None:
    corpus = corpus_parser(__doc__).parse_args().corpus
    real = RealPages(corpus)
    # No page comes twice, so that no cache has seen it. The lists are drawn evenly from all of them.
    others, count = real.others, len(real.others) // 9
    lists = [real.lists[place * len(real.lists) // count] for place in range(count)]
    bodies = [
        body for place in range(count) for _, body in (*others[9 * place : 9 * place + 9], lists[place])
    ]
    pages = [
        (f"https://site.invalid/article-{number}-of-the-sample", body) for number, body in enumerate(bodies)
    ]
    seconds: dict[str, float] = dict.fromkeys(_READERS, 0.0)
    results: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        unused = [("https://site.invalid/", body) for _, body in real.lists[1:6]]
        warm_up = write_warc(Path(folder, "warm-up.warc.gz"), unused)
        for read in _READERS.values():
            list(read(warm_up))
        # The readers take turns, so that a change in the machine's load falls on all.
        for start in range(0, len(pages), _PAGES_A_FILE):
            warc = write_warc(Path(folder, f"{start}.warc.gz"), pages[start : start + _PAGES_A_FILE])
            for name, read in _READERS.items():
                began = time.process_time()
                results[name] += sum(1 for _ in read(warc))
                seconds[name] += time.process_time() - began
    ours, theirs, unpacking = seconds.values()
    print(f"{results['unpacking']} pages, of which {count} are lists; {results['extract_warc()']} records")
    for name, total in seconds.items():
        print(f"{name:15}{total / len(pages) * 1000:6.1f} ms a page")
    print(f"{theirs / ours:.2f} times as fast as trafilatura")
    print(f"{ours / unpacking:.1f} times the time of unpacking")


if __name__ == "__main__":
    main()
