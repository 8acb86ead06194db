"""How often a search's first result is right: `python -m benchmarks.search LIBRARY`.

LIBRARY is a crawl of the corpus's English pages. queries.jsonl holds fifty model-labelled queries, each with
the ids of its right pages. A third is held out: it is scored apart, and its misses are never listed.
"""

import argparse
import json
from pathlib import Path

from topkcrawler.library.search.query_reader import QueryReader
from topkcrawler.library.search.results import Results
from topkcrawler.library.store import Library


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--misses", action="store_true", help="list those of the development queries")
    options = parser.parse_args()
    labels = [
        json.loads(line) for line in Path(__file__).with_name("queries.jsonl").read_bytes().splitlines()
    ]
    reader, right = QueryReader(), {False: [], True: []}
    with Library.open(options.library, create=False) as library:
        for label in labels:
            first = [hit.record for hit in Results(library, reader.read(label["query"])).page(1)]
            pages = {Path(record.url or "").name.removesuffix(".html.gz") for record in first}
            right[label["held_out"]].append(is_right := not pages.isdisjoint(label["right"]))
            if options.misses and not (is_right or label["held_out"]):
                print(f"{label['query']}: {first[0].title if first else 'nothing'}")
    for name, part in (("development", right[False]), ("held out", right[True])):
        print(f"{name:12}{sum(part):3} of {len(part)}")


if __name__ == "__main__":
    main()
