"""Chooses the lists of a brand's own topics, for a question that names no topic."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from topkcrawler.items import TopKList
from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.names.list_concepts import concept_of, without_tail
from topkcrawler.library.names.spellings import parse_name
from topkcrawler.library.names.terms import language_of, listed_terms
from topkcrawler.library.search.fulltext import match_names, on_topic
from topkcrawler.library.search.query_reader import Query, topic_query
from topkcrawler.library.store import Library
from topkcrawler.library.voting.voters import Selection, is_worst_of_list, shares_enough

_LEAST_SHARE = 0.1
"""Of a topic's lists, where only one names the brand: a mention among "AI Tools" is chance."""
_LEADERS = 10


def own_lists(library: Library, brands: Sequence[Brand]) -> Selection:
    """The lists of the topics that name the brand or, if none does, a rival.

    A list whose title words the topic differently is found by the things that it shares with them.
    """
    listings = (
        {row: record for row, record in lists_naming(library, brand) if not is_worst_of_list(record)}
        for brand in brands
    )
    listing = next(filter(None, listings), {})
    topics = _topics(library, listing)
    topical = set[int]().union(*topics.values())
    own = {
        row: record for row, record in listing.items() if row in topical or not (topics and record.concept)
    }
    beside = Counter(parse_name(item.name).plain for record in own.values() for item in record.items)
    leaders = {key for key, _ in beside.most_common(_LEADERS)}.union(*(brand.keys for brand in brands))
    others = (
        [row for row in match_names(library, leaders) if row not in topical and row not in own] if own else []
    )
    alike = [
        row
        for row, record in zip(others, library.records(others), strict=True)
        if shares_enough({parse_name(item.name).plain for item in record.items}, beside.keys())
        and not (is_worst_of_list(record) or brands[0].is_alternatives_list(record))
    ]
    return Selection(topics=tuple(topics), rows=(*own, *alike))


def lists_naming(library: Library, brand: Brand) -> Iterator[tuple[int, TopKList]]:
    """Each list that names the brand or once did, with the last version that does."""
    versions: dict[int, list[int]] = defaultdict(list)
    for span in library.spans(match_names(library.ever(), brand.keys, [brand.name])):
        versions[span.row].append(span.version)
    for row, numbers in versions.items():
        if record := next(filter(brand.is_listed_in, map(library.version, reversed(numbers))), None):
            yield row, record


def _topics(library: Library, listing: dict[int, TopKList]) -> dict[Query, list[int]]:
    """Each topic and its rows, the commonest first. "Wireless Headphones" is part of "Headphones"."""
    concepts = Counter(
        (without_tail(record.concept, language_of(record)), language_of(record))
        for record in listing.values()
        if record.concept and _is_topic(record)
    )
    queries: dict[frozenset[str], Query] = {}
    for (concept, language), _ in concepts.most_common():
        query = topic_query(concept, language)
        queries.setdefault(frozenset(query.subject), query)
    rows = {subject: on_topic(library, query) for subject, query in queries.items()}
    own = [
        subject
        for subject, found in rows.items()
        if len(listing.keys() & found) >= min(_LEAST_SHARE * len(found), 2)
    ] or list(rows)
    return {queries[subject]: rows[subject] for subject in own if not any(other < subject for other in own)}


def _is_topic(record: TopKList) -> bool:
    concept = concept_of(record)
    heads = concept.heads - listed_terms("library.catch_all_words")
    return bool(heads) and not concept.is_advice
