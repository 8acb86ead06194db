"""How long `gaps` and `trend` take without a topic, beside a `merge` of that topic.

python -m benchmarks.brands [--lists 20000] [--checks 52] [--changing 0.05]
"""

import argparse
import random
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.merge import ROOT, one_topic, run
from topkcrawler.library.store import Library

BRANDS = 300
GONE = 0.001
"""Of the lists, at each check."""
# Each command runs whole, in a process of its own, but the imports and the models are not timed.
COMMAND = """
import contextlib, io, json, sys, time
from topkcrawler import cli
from topkcrawler.commands.library import _shared
from topkcrawler.library import answers
from topkcrawler.library.search.query_reader import QueryReader

reader = QueryReader()
_shared.query_reader = lambda settings: reader
start, output = time.process_time(), io.StringIO()
with contextlib.redirect_stdout(output), contextlib.redirect_stderr(io.StringIO()):
    with contextlib.suppress(SystemExit):
        cli.main()
print(json.dumps([time.process_time() - start, output.getvalue().count("\\n")]))
"""


def fill(path: Path, lists: int, checks: int, changing: float) -> None:
    """A weekly check of one topic, at which some lists are reordered or gone."""
    chance, records = random.Random(0), list(one_topic(lists, BRANDS))
    with Library.open(path) as library:
        library.add(records)
        for week in range(1, checks):
            time = (datetime.fromisoformat(records[0].fetched_at or "") + timedelta(weeks=week)).isoformat()
            for place in chance.sample(range(lists), int(lists * changing)):
                items = chance.sample(records[place].items, len(records[place].items))
                records[place] = replace(
                    records[place], items=[replace(item, rank=rank) for rank, item in enumerate(items, 1)]
                )
            gone = {record.id for record in chance.sample(records, int(lists * GONE))}
            library.add(replace(record, fetched_at=time) for record in records if record.id not in gone)
            for list_id in gone:
                library.mark_gone(list_id, "It answers 404.", time)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lists", type=int, default=20_000)
    parser.add_argument("--checks", type=int, default=52)
    parser.add_argument(
        "--changing", type=float, default=0.05, help="the share of lists that change at a check"
    )
    parser.add_argument("--keep", type=Path, help="a library file to make once, and to use again")
    parser.add_argument("--shared", help="unused: the lists are made up")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        path = options.keep or Path(folder, "lists.db")
        if not path.exists():
            fill(path, options.lists, options.checks, options.changing)
        brand = min(item.name for record in one_topic(100, BRANDS) for item in record.items)
        commands = (("merge", "crm"), ("gaps", brand), ("trend", brand))
        measured = [run(ROOT, COMMAND, *words, "--json", "--library", path) for words in commands]
    print(f"{'command':20}{'rows':>8}{'CPU s':>8}{'ratio':>7}")
    for words, (seconds, rows) in zip(commands, measured, strict=True):
        print(f"{' '.join(words):20}{rows:8,}{seconds:8.1f}{seconds / measured[0][0]:7.2f}")


if __name__ == "__main__":
    main()
