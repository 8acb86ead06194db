"""The title gate's time on pages that hold no list, beside parsing them: `python -m benchmarks.gate`."""

import time
from collections.abc import Callable

from parsel import Selector

from benchmarks.corpus import Corpus, corpus_parser
from topkcrawler.page.document import Page
from topkcrawler.titles.classifier import TitleClassifier

_PAGES_A_TURN = 25


def measure(corpus: Corpus) -> tuple[float, float]:
    """Mean CPU seconds a page of the gate and of parsel, both from bytes. Each sees each page once."""
    bodies = [corpus.html(row) for row in corpus.labels() if row["kind"] == "none"]
    classifier = TitleClassifier.load()
    gate = parsing = 0.0
    # They take turns, so that a change in the machine's load falls on both.
    for start in range(0, len(bodies), _PAGES_A_TURN):
        some = bodies[start : start + _PAGES_A_TURN]
        gate += _seconds(lambda body: classifier.classify_page(Page(body).titles), some)
        parsing += _seconds(lambda body: Selector(body=body, type="html"), some)
    return gate / len(bodies), parsing / len(bodies)


def _seconds(work: Callable[[bytes], object], bodies: list[bytes]) -> float:
    start = time.process_time()
    for body in bodies:
        work(body)
    return time.process_time() - start


def main() -> None:
    gate, parsing = measure(corpus_parser(__doc__).parse_args().corpus)
    print(f"title gate  {gate * 1000:.2f} ms a page")
    print(f"parsel      {parsing * 1000:.2f} ms a page")
    print(f"ratio       {gate / parsing:.2f}")


if __name__ == "__main__":
    main()
