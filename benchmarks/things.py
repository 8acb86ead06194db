"""How well `merge` tells which names are one thing: `python -m benchmarks.things`.

The rules were written while reading two thirds of the labelled topics. The other third is scored apart, and
its misses are never listed, so that its figures hold for new topics. The labels hold no links.
"""

import zlib
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import Row, corpus_parser
from topkcrawler.items import ListItem, TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import merge
from topkcrawler.library.voting.voters import Selection


def is_unread(topic: Row) -> bool:
    return zlib.crc32(topic["topic"].encode()) % 3 == 0


def record_of(page: Row) -> TopKList:
    return TopKList(
        id=page["id"],
        url=f"https://{page['site']}/{page['id']}",
        site=page["site"],
        title=f"Best {page['concept']}",
        concept=page["concept"],
        items=[ListItem(rank=rank, name=name) for rank, (name, _) in enumerate(page["things"], 1)],
    )


def merged_rows(topics: list[Row]) -> Iterator[Row]:
    """What `merge --json` prints when it is given each topic's lists by `--with`, and no query."""
    with TemporaryDirectory() as folder, Library.open(Path(folder, "lists.db")) as library:
        library.add(record_of(page) for topic in topics for page in topic["lists"])
        for topic in topics:
            selection = Selection(added=tuple(page["id"] for page in topic["lists"]))
            for row in merge(library, selection, Aliases()).rows:
                yield {"topic": topic["topic"], **asdict(row)}


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--misses", action="store_true", help="list those of the topics that were read")
    options = parser.parse_args()
    scorer, topics = options.corpus.scorer, options.corpus.labels("things")
    rows = list(merged_rows(topics))
    read = [topic for topic in topics if not is_unread(topic)]
    print(f"{'':8}{'topics':>7}{'pairs':>7}{'precision':>11}{'recall':>8}")
    misses: list[str] = []
    for name, part in (("read", read), ("unread", list(filter(is_unread, topics))), ("all", topics)):
        figures = scorer["score_things"](rows, part, misses if part is read else [])
        print(
            f"{name:8}{len(part):7}{figures['pairs']:7}{figures['precision']:11.3f}{figures['recall']:8.3f}"
        )
    if options.misses:
        print(*misses, sep="\n")


if __name__ == "__main__":
    main()
