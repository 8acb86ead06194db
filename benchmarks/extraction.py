"""`extract()` beside trafilatura, and on ten times the usual input: `python -m benchmarks.extraction`."""

import time
import tracemalloc
from collections.abc import Callable, Sequence

import trafilatura

import topkcrawler
from benchmarks.corpus import corpus_parser

_ROUNDS = 3


def cpu_seconds(work: Callable[[bytes], object], pages: Sequence[bytes]) -> float:
    start = time.process_time()
    for page in pages:
        work(page)
    return time.process_time() - start


def peak_bytes(page: bytes) -> int:
    """Of Python's and NumPy's memory. The tree, which libxml2 holds, grows with the page's length."""
    tracemalloc.start()
    topkcrawler.extract(page)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def made_page(items: int, paragraphs: int) -> bytes:
    body = "".join(
        f"<h2>{rank}. <a href='/{rank}'>Model {rank}x</a></h2><img src='/{rank}.jpg'>"
        f"<ul><li><b>Price:</b> ${rank}9</li><li><b>Weight:</b> {rank} g</li></ul>"
        + "".join(
            f"<p>Remark {place} on model {rank}, which is <i>light</i> and well made.</p>"
            for place in range(paragraphs)
        )
        for rank in range(1, items + 1)
    )
    return f"<title>The {items} Best Kettles</title><h1>The {items} Best Kettles</h1>{body}".encode()


def main() -> None:
    corpus = corpus_parser(__doc__).parse_args().corpus
    pages = [html for label, html in corpus.pages() if label.get("items")]
    rivals = (topkcrawler.extract, trafilatura.extract)
    for work in rivals:
        cpu_seconds(work, pages[:5])
    # In turns, so that a busy machine slows both alike; and each page once, so that no cache has seen it.
    turns = [[cpu_seconds(work, pages[start::10]) for work in rivals] for start in range(10)]
    ours, theirs = (sum(times) / len(pages) * 1000 for times in zip(*turns, strict=True))
    print(f"extract() {ours:.1f} ms a page, trafilatura {theirs:.1f} ms: {theirs / ours:.2f} times as fast")
    usual = made_page(20, 10)
    for name, large in (("page", made_page(20, 140)), ("list", made_page(200, 10))):
        assert topkcrawler.extract(large)
        times = [
            min(cpu_seconds(topkcrawler.extract, [page]) for _ in range(_ROUNDS)) for page in (usual, large)
        ]
        print(
            f"a {name} {len(large) / len(usual):.1f} times the size: "
            f"{times[1] / times[0]:.1f} times the time, "
            f"{peak_bytes(large) / peak_bytes(usual):.1f} times the memory"
        )


if __name__ == "__main__":
    main()
