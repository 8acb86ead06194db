"""Turns a library's lists into an is-a file in Probase's form, for TOPK_TAXONOMY."""

from collections import Counter
from pathlib import Path

from topkcrawler.errors import InputError
from topkcrawler.items import TopKList
from topkcrawler.knowledge.lexicon import singular
from topkcrawler.library.names.list_concepts import concept_of, without_tail
from topkcrawler.library.names.spellings import parse_name
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import voter
from topkcrawler.page.text import visible_text

_LONGEST_NAME = 6
"""In words. A longer heading is a sentence."""


def write_taxonomy(library: Path, output: Path) -> str:
    """Write concept, instance and the number of sites that say so, and hand back a one-line summary."""
    names: dict[tuple[str, str], str] = {}
    votes: set[tuple[str, str, str]] = set()
    lists = 0
    with Library.open(library, create=False) as opened:
        if output.exists() and output.samefile(opened.path):
            raise InputError(f"{output} is the library itself. Name another file with --output.")
        for record in opened.records():
            concept = _concept(record)
            instances = _instances(record) if concept else []
            lists += bool(instances)
            for name in instances:
                key = parse_name(name).key
                names.setdefault((concept, key), name)
                votes.add((concept, key, voter(record)))
    counts = Counter((concept, names[concept, key]) for concept, key, _ in votes)
    if not counts:
        raise InputError(f"{library} has no list of named things. Crawl or load some lists into it first.")
    rows = sorted(counts.items(), key=lambda row: (row[0][0], -row[1], row[0][1]))
    output.parent.mkdir(parents=True, exist_ok=True)
    with output.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{concept}\t{name}\t{count}\n" for (concept, name), count in rows)
    concepts = len({concept for concept, _ in counts})
    return f"Wrote {len(rows):,} is-a pairs of {concepts:,} concepts, from {lists:,} lists, to {output}."


def _concept(record: TopKList) -> str:
    """The singular, such as "website builder". A list of advice has none, since a tip is no instance."""
    phrase = without_tail(visible_text(record.concept or "").lower())
    modifiers, _, head = phrase.rpartition(" ")
    head = head and singular(head)
    return "" if concept_of(record).is_advice else f"{modifiers} {head}".strip()


def _instances(record: TopKList) -> list[str]:
    names = (visible_text(item.name) for item in record.items)
    return [name for name in names if 0 < len(name.split()) <= _LONGEST_NAME]
