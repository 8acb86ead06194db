"""One row for each item, in which a product has one name however its lists spell it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from topkcrawler.items import TopKList
from topkcrawler.knowledge.wordlists import BASE_LANGUAGE
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.names.list_concepts import read_concept
from topkcrawler.library.names.things import Things
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import appearances_in


@dataclass(frozen=True, slots=True)
class ItemRow:
    id: str
    url: str | None
    site: str | None
    title: str
    rank: int
    ranked: bool
    name: str
    thing: str
    """The name of its row in the merged ranking."""
    price: float | None
    rating: float | None
    price_currency: str | None
    price_period: str | None
    price_per: str | None
    price_is_from: bool | None
    price_has_free_plan: bool | None
    rating_best: float | None
    award: str | None
    item_url: str | None
    self_listed: bool
    concept: str | None


def all_items(library: Library, aliases: Aliases, removed: Collection[str] = ()) -> Iterator[ItemRow]:
    """Names are joined among the lists whose concepts have the same head noun, one such group at a time."""
    topics: dict[frozenset[str], list[int]] = defaultdict(list)
    for row, list_id, concept in library.select(
        "SELECT list, id, concept FROM lists WHERE gone_at IS NULL ORDER BY list"
    ):
        if list_id not in removed:
            topics[read_concept(concept or "", BASE_LANGUAGE).heads].append(row)
    for rows in topics.values():
        records = list(library.records(rows))
        yield from item_rows(records, Things(records, aliases))


def item_rows(records: Iterable[TopKList], things: Things) -> Iterator[ItemRow]:
    for record in records:
        for item, place in zip(record.items, appearances_in(record), strict=True):
            price, rating = item.price, item.rating
            yield ItemRow(
                id=record.id,
                url=place.url,
                site=record.site,
                title=record.title,
                rank=item.rank,
                ranked=place.ranked,
                name=item.name,
                thing=things.named(item.name).name,
                price=price.amount if price else None,
                rating=rating.value if rating else None,
                price_currency=price.currency if price else None,
                price_period=price.period if price else None,
                price_per=price.per if price else None,
                price_is_from=price.is_from if price else None,
                price_has_free_plan=price.has_free_plan if price else None,
                rating_best=rating.best if rating else None,
                award=item.award,
                item_url=item.destination or item.url,
                self_listed=place.self_listed,
                concept=record.concept,
            )
