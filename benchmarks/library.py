"""The library at scale: `search` beside a bare FTS5 query, and how `load` grows.

python -m benchmarks.library [--lists 100000]
"""

import argparse
import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from topkcrawler.items import ListItem, TopKList, When, Where
from topkcrawler.library.records import read_feed, to_json
from topkcrawler.library.search.fulltext import search
from topkcrawler.library.search.query_reader import QueryReader
from topkcrawler.library.search.results import Results
from topkcrawler.library.store import Library
from topkcrawler.page.addresses import record_id

NOUNS = "laptops crms headphones builders hotels novels cameras routers kettles bikes".split()  # noqa: SIM905
KINDS = "gaming budget travel wireless compact student office family".split()  # noqa: SIM905
PLACES = (Where("Canada", "CA"), Where("the UK", "GB"), Where("London", "GB"), Where("Australia", "AU"))
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]
CONCEPTS = 2000
RESULTS = 20
# Each query as a user types it, and the words of it that FTS5 is given.
QUERIES = {
    "laptops": "laptops",
    "top 10 crms 2026": "crms 2026",
    "best wireless headphones": "wireless headphones",
    "best hotels in Canada": "hotels canada",
    "budget cameras 2024": "budget cameras 2024",
    "novels": "novels",
    "7 best travel kettles": "travel kettles",
    "bikes": "bikes",
}


def made_up_lists(count: int) -> Iterator[TopKList]:
    """Lists of 5 to 15 described items, on concepts whose popularity follows Zipf's law."""
    chance = random.Random(0)

    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=3))

    nouns = NOUNS + [f"{word()}s" for _ in range(CONCEPTS - len(NOUNS))]
    weights = list(accumulate(1 / rank for rank in range(1, CONCEPTS + 1)))
    names = [f"{word().title()} {word().title()}" for _ in range(50_000)]
    for number in range(count):
        concept = f"{chance.choice(KINDS)} {chance.choices(nouns, cum_weights=weights)[0]}".title()
        k, year = chance.randint(5, 15), chance.randint(2020, 2026)
        where = chance.choice(PLACES) if chance.random() < 0.2 else None
        site = f"site{number % 5000}.example"
        url = f"https://{site}/{number}"
        yield TopKList(
            id=record_id(url),
            url=url,
            canonical_url=url,
            site=site,
            fetched_at="2026-01-05T09:30:00Z",
            title=f"The {k} Best {concept}{f' in {where.text}' if where else ''} for {year}",
            k=k,
            concept=concept,
            criterion="Best",
            when=When(str(year), "during", f"{year}-01-01", f"{year}-12-31"),
            where=where,
            items=[
                ListItem(rank=rank, name=name, description=f"{name} did well in every one of our tests. " * 4)
                for rank, name in enumerate(chance.sample(names, k), 1)
            ],
        )


def write_feed(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{to_json(record)}\n" for record in made_up_lists(count))


def load(feed: Path, path: Path) -> float:
    """CPU seconds."""
    start = time.process_time()
    with Library.open(path) as library:
        library.add(record for record in read_feed(feed) if isinstance(record, TopKList))
    return time.process_time() - start


def bare_index(library: Library) -> sqlite3.Connection:
    """What one would write without the library: one FTS5 table of the titles, in memory."""
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE VIRTUAL TABLE bare USING fts5(title, tokenize = porter)")
    connection.executemany("INSERT INTO bare VALUES (?)", ((record.title,) for record in library.records()))
    return connection


def milliseconds(work: Callable[[], list[object]]) -> float:
    """The best of several rounds, in CPU time."""
    if not work():
        raise SystemExit("A query found nothing, so its time would mean nothing. Use more lists.")
    rounds = []
    for _ in range(5):
        start = time.process_time()
        for _ in range(5):
            work()
        rounds.append((time.process_time() - start) / 5)
    return 1000 * min(rounds)


def compare_searches(path: Path) -> None:
    reader = QueryReader()
    with Library.open(path) as library, closing(bare_index(library)) as bare:

        def ours(text: str) -> list[object]:
            return list(search(library, reader.read(text), RESULTS))

        def with_total(text: str) -> list[object]:
            return list(Results(library, reader.read(text)).page(RESULTS))

        def theirs(words: str) -> list[object]:
            statement = "SELECT rowid, title FROM bare WHERE bare MATCH ? ORDER BY rank LIMIT ?"
            return bare.execute(statement, (words, RESULTS)).fetchall()

        times = {
            text: [
                *map(milliseconds, (partial(theirs, words), partial(ours, text), partial(with_total, text)))
            ]
            for text, words in QUERIES.items()
        }
    times["all"] = [sum(column) for column in zip(*times.values(), strict=True)]
    print(f"\n{'query':28}{'FTS5 ms':>10}{'search ms':>11}{'ratio':>7}{'with the total':>16}{'ratio':>7}")
    for text, (plain, own, counted) in times.items():
        print(f"{text:28}{plain:10.2f}{own:11.2f}{own / plain:7.1f}{counted:16.2f}{counted / plain:7.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lists", type=int, default=100_000)
    parser.add_argument("--shared", help="unused: the lists are made up")
    largest = parser.parse_args().lists
    with TemporaryDirectory() as folder:
        print(f"{'lists':>8}{'load s':>9}{'ms a list':>11}{'file MB':>9}")
        for count in (largest // 10, largest // 3, largest):
            feed, path = Path(folder, "lists.jsonl"), Path(folder, f"{count}.db")
            write_feed(feed, count)
            seconds = load(feed, path)
            print(f"{count:8,}{seconds:9.1f}{1000 * seconds / count:11.3f}{path.stat().st_size / 1e6:9.0f}")
        compare_searches(path)


if __name__ == "__main__":
    main()
