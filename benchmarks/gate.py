"""The title gate's time on pages that hold no list, beside parsing them: `python -m benchmarks.gate`."""

import argparse
import gzip
import json
import time
from collections.abc import Callable
from pathlib import Path

from parsel import Selector

from topkcrawler.page.document import Page
from topkcrawler.titles.classifier import TitleClassifier

TARGET = 0.25
_PAGES_A_TURN = 25


def measure(corpus: Path) -> tuple[float, float]:
    """Mean CPU seconds a page of the gate and of parsel, both from bytes. Each sees each page once."""
    rows = map(json.loads, (corpus / "lists.jsonl").read_text("utf-8").splitlines())
    files = [corpus / f"lists/{row['id']}.html.gz" for row in rows if row["kind"] == "none"]
    bodies = [gzip.decompress(file.read_bytes()) for file in files]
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="holds corpus/")
    gate, parsing = measure(parser.parse_args().shared / "corpus")
    print(f"title gate  {gate * 1000:.2f} ms a page")
    print(f"parsel      {parsing * 1000:.2f} ms a page")
    print(f"ratio       {gate / parsing:.2f} (target: at most {TARGET})")


if __name__ == "__main__":
    main()
