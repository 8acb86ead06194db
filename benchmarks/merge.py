"""How long `merge` takes over 2,000 lists of one topic, beside another checkout such as the first release.

python -m benchmarks.merge [--lists 2000] [--against CHECKOUT]
"""

import argparse
import json
import random
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.library import SYLLABLES, made_up_lists
from topkcrawler.items import ListItem, TopKList

ROOT = Path(__file__).parent.parent
ROUNDS = 5
CONCEPTS = ("CRMs", "CRM Software", "CRM Tools", "Sales CRMs", "CRMs for Startups")
WORDINGS = ("{}", "{}", "{}", "{} CRM", "{}.com", "{} Sales Cloud", "{} Pro")
# Each round has a process of its own, as the command has, so that no cache is warm.
LOAD = """
import json, sys
from pathlib import Path
from topkcrawler.library.records import read_feed
from topkcrawler.library.store import Library

with Library.open(sys.argv[2]) as library:
    print(json.dumps(library.add(read_feed(Path(sys.argv[1])))))
"""
# The command is the same in every checkout. A query that matches nothing first takes the imports' time.
MERGE = """
import contextlib, io, json, sys, time
from topkcrawler import cli

library = sys.argv[1]
for query in ("nothing", "crm"):
    sys.argv[1:] = ["merge", query, "--json", "--library", library]
    start, output = time.process_time(), io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(io.StringIO()):
        with contextlib.suppress(SystemExit):
            cli.main()
seconds, rows = time.process_time() - start, list(map(json.loads, output.getvalue().splitlines()))
print(json.dumps([seconds, len({place["id"] for row in rows for place in row["appearances"]}), len(rows)]))
"""


def one_topic(count: int, brands: int) -> Iterator[TopKList]:
    """Lists of brands whose popularity follows Zipf's law, each worded in several ways and linked."""
    chance = random.Random(0)
    names = sorted({"".join(chance.choices(SYLLABLES, k=4)).title() for _ in range(brands)})
    weights = list(accumulate(1 / rank for rank in range(1, len(names) + 1)))
    for number, record in enumerate(made_up_lists(count)):
        concept = "CRM Tips" if number % 100 == 0 else chance.choice(CONCEPTS)
        listed = dict.fromkeys(chance.choices(names, cum_weights=weights, k=len(record.items)))
        items = [
            ListItem(
                rank=rank,
                name=chance.choice(WORDINGS).format(name),
                url=f"https://{name.lower()}.example/",
                description=" ".join(chance.choices(SYLLABLES, k=40)),
            )
            for rank, name in enumerate(listed, 1)
        ]
        yield replace(record, title=f"The Best {concept}", concept=concept, items=items)


def run(checkout: Path, script: str, *arguments: Path | str) -> list[float]:
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return json.loads(subprocess.run(command, cwd=checkout, stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lists", type=int, default=2000)
    parser.add_argument("--against", type=Path, help="another checkout of the project")
    parser.add_argument("--shared", help="unused: the lists are made up")
    options = parser.parse_args()
    checkouts = [ROOT, *([options.against] if options.against else [])]
    print(f"{'brands':>7}{'lists':>7}{'things':>8}{'CPU s':>7}{'ratio':>7}  checkout")
    for brands in (300, 20_000):
        with TemporaryDirectory() as folder:
            feed = Path(folder, "lists.jsonl")
            feed.write_text(
                "".join(f"{json.dumps(each.to_dict())}\n" for each in one_topic(options.lists, brands))
            )
            libraries = {checkout: Path(folder, f"{place}.db") for place, checkout in enumerate(checkouts)}
            for checkout, library in libraries.items():
                run(checkout, LOAD, feed, library)
            rounds = [
                [run(checkout, MERGE, libraries[checkout]) for checkout in checkouts] for _ in range(ROUNDS)
            ]
        best = [min(times) for times in zip(*rounds, strict=True)]
        for checkout, (seconds, lists, things) in zip(checkouts, best, strict=True):
            print(f"{brands:7,}{lists:7,}{things:8,}{seconds:7.2f}{seconds / best[-1][0]:7.2f}  {checkout}")


if __name__ == "__main__":
    main()
