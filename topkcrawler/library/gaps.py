"""The lists that name a brand's rivals, but not the brand."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from topkcrawler.items import TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.mentions import holds, lists_near
from topkcrawler.library.merge import voter, voting_lists
from topkcrawler.library.names.concepts import concept_of
from topkcrawler.library.names.near_misses import is_longer
from topkcrawler.library.names.spellings import Spelling, spelling
from topkcrawler.library.names.terms import terms
from topkcrawler.library.names.things import Thing, Things
from topkcrawler.library.names.vocabulary import listed_terms
from topkcrawler.library.store import Library
from topkcrawler.library.voting.voters import Selection, dispraises

_RIVALS = 5


@dataclass(frozen=True, slots=True)
class Gap:
    id: str
    url: str | None
    site: str | None
    title: str
    rivals: list[str]
    """Those that it names, in its order."""
    authors: list[str]
    published: str | None
    modified: str | None
    complete: bool
    """False where a part of the list could not be reached, which may name the brand."""
    canonical_url: str | None
    is_about_it: bool
    """Whether it ranks alternatives to the brand, and so leaves it out on purpose."""


@dataclass(frozen=True, slots=True)
class Gaps:
    rivals: list[str]
    rows: list[Gap]
    lists: int
    """How many were looked at."""
    listed_in: int


def gaps(
    library: Library, name: str, selection: Selection, aliases: Aliases, rivals: Sequence[str] = ()
) -> Gaps:
    """Among the lists that vote. Those with the most rivals come first, and alternatives to it last."""
    selection = market_of(library, name, selection, aliases, rivals)
    records, _, things = voting_lists(library, selection, aliases, [name, *rivals])
    return gaps_in(records, things, name, rivals)


def market_of(
    library: Library, name: str, selection: Selection, aliases: Aliases, rivals: Sequence[str]
) -> Selection:
    """The selection or, where it is empty, the lists that name the brand or a rival."""
    if not selection.is_empty:
        return selection
    rivals = rivals or _rivals(name, *_lists_naming(library, [name], aliases))
    records, _ = _lists_naming(library, [name, *rivals], aliases)
    return replace(selection, matching=tuple(record.id for record in records))


def gaps_in(records: Sequence[TopKList], things: Things, name: str, rivals: Sequence[str]) -> Gaps:
    """`things` must know the name and the rivals."""
    rivals = rivals or _rivals(name, records, things)
    rows, listed_in = [], 0
    for record in records:
        if _names(record, name, things):
            listed_in += 1
        elif named := [
            rival for item in record.items for rival in rivals if is_brand(item.name, rival, things)
        ]:
            rows.append(_gap(record, list(dict.fromkeys(named)), _is_about(record, name)))
    rows.sort(
        key=lambda gap: (not gap.is_about_it, len(gap.rivals), gap.modified or gap.published or ""),
        reverse=True,
    )
    return Gaps(list(rivals), rows, len(records), listed_in)


def is_brand(name: str, brand: str, things: Things) -> bool:
    """Whether a name is the brand's, or that of one of its products: a list with Zoho Books has Zoho."""
    return things.named(name) is things.named(brand) or _is_product(spelling(name), spelling(brand), things)


def _names(record: TopKList, brand: str, things: Things) -> bool:
    return any(is_brand(item.name, brand, things) for item in record.items)


def _is_product(name: Spelling, brand: Spelling, things: Things) -> bool:
    # "Sony WH-1000XM5" is Sony's, but "iPhone 16 Pro" is no iPhone 16.
    is_maker = all(map(str.isalpha, brand.words)) and name.plain.startswith(brand.plain)
    return holds(name, brand) and (is_maker or (things.topic.of_vendors and is_longer(name, brand)))


def _lists_naming(library: Library, names: Sequence[str], aliases: Aliases) -> tuple[list[TopKList], Things]:
    records, things = lists_near(library, names, aliases)
    naming = (record for record in records if any(_names(record, name, things) for name in names))
    return [record for record in naming if not dispraises(record)], things


def _rivals(name: str, records: Iterable[TopKList], things: Things) -> list[str]:
    """The things that most sites list beside the brand. For a brand that none lists, the most listed."""
    beside: dict[Thing, set[str]] = defaultdict(set)
    anywhere: dict[Thing, set[str]] = defaultdict(set)
    for record in records:
        others = [item.name for item in record.items if not is_brand(item.name, name, things)]
        for other in map(things.named, others):
            anywhere[other].add(voter(record))
            if len(others) < len(record.items):
                beside[other].add(voter(record))
    ranked = sorted(
        beside or anywhere, key=lambda thing: (-len(beside.get(thing, ())), -len(anywhere[thing]))
    )
    return [thing.name for thing in ranked[:_RIVALS]]


def _is_about(record: TopKList, brand: str) -> bool:
    concept = concept_of(record)
    own = set(terms(" ".join(spelling(brand).words))) - listed_terms("library.category_words")
    return (
        bool(own) and own <= concept.terms and not concept.terms.isdisjoint(listed_terms("title.rival_words"))
    )


def _gap(record: TopKList, rivals: list[str], is_about_it: bool) -> Gap:
    return Gap(
        id=record.id,
        url=record.url or record.canonical_url,
        site=record.site,
        title=record.title,
        rivals=rivals,
        authors=record.authors,
        published=record.published,
        modified=record.modified,
        complete=record.complete,
        canonical_url=record.canonical_url,
        is_about_it=is_about_it,
    )
