"""What a library holds, for someone who has not asked anything yet."""

from collections import Counter

from topkcrawler.knowledge.wordlists import BASE_LANGUAGE
from topkcrawler.library.names.list_concepts import read_concept
from topkcrawler.library.search.fulltext import match_titles
from topkcrawler.library.search.query_reader import Query
from topkcrawler.library.store import Library
from topkcrawler.page.addresses import site_of

_CONCEPTS_CONSIDERED = 500


def browse(library: Library, site: str | None, topic: Query | None, gone: bool = False) -> list[int]:
    """The rows of all lists, or of those of a site or a topic, the latest first. Or the gone ones."""
    # People write a site as "Buzzfeed.com", "www.buzzfeed.com" or a whole address.
    domain = site and site_of(site if "://" in site else f"http://{site}")
    rows = library.select(
        "SELECT list FROM lists WHERE (gone_at IS NOT NULL) = ?1 AND (?2 IS NULL OR site IN (?2, ?3)) "
        "ORDER BY version DESC",
        (gone, site, domain),
    )
    wanted = set(match_titles(library, topic, gone=gone)) if topic else None
    return [row for (row,) in rows if wanted is None or row in wanted]


def sites(library: Library, limit: int) -> list[tuple[str, int]]:
    """Each site and the number of its lists, the most first."""
    return list(
        library.select(
            "SELECT site, count(*) FROM lists WHERE site IS NOT NULL AND gone_at IS NULL "
            "GROUP BY site ORDER BY 2 DESC, 1 LIMIT ?",
            (limit,),
        )
    )


def topics(library: Library, limit: int) -> list[str]:
    """The concepts that several lists rank, the commonest first."""
    concepts = library.select(
        "SELECT concept, count(*) FROM lists WHERE concept IS NOT NULL AND gone_at IS NULL "
        "GROUP BY lower(concept) ORDER BY 2 DESC, 1 LIMIT ?",
        (_CONCEPTS_CONSIDERED,),
    )
    names: dict[frozenset[str], str] = {}
    counts: Counter[str] = Counter()
    for concept, count in concepts:
        read = read_concept(concept, BASE_LANGUAGE)
        if read.heads and not read.is_advice:
            counts[names.setdefault(read.terms - read.generic, concept)] += count
    return [concept for concept, count in counts.most_common(limit) if count > 1]
