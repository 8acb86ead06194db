"""What a library holds, for someone who has not asked anything yet."""

from collections import Counter

from topkcrawler.items import TopKList
from topkcrawler.library.merge import ADVICE_WORDS
from topkcrawler.library.names.terms import terms
from topkcrawler.library.store import Library

_CONCEPTS_CONSIDERED = 500


def latest(library: Library, limit: int) -> list[TopKList]:
    rows = library.select(
        "SELECT list FROM lists WHERE gone_at IS NULL ORDER BY version DESC LIMIT ?", (limit,)
    )
    return list(library.records([row for (row,) in rows]))


def topics(library: Library, limit: int) -> list[str]:
    """The concepts that several lists rank, the commonest first."""
    concepts = library.select(
        "SELECT concept, count(*) FROM lists WHERE concept IS NOT NULL "
        "GROUP BY lower(concept) ORDER BY 2 DESC, 1 LIMIT ?",
        (_CONCEPTS_CONSIDERED,),
    )
    names: dict[tuple[str, ...], str] = {}
    counts: Counter[str] = Counter()
    for concept, count in concepts:
        key = tuple(terms(concept))
        if key and key[-1] not in ADVICE_WORDS:
            counts[names.setdefault(key, concept)] += count
    return [concept for concept, count in counts.most_common(limit) if count > 1]
