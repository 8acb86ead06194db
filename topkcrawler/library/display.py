"""Formats a library's answers for people, in commands, templates and the report."""

from typing import TYPE_CHECKING, NamedTuple

from topkcrawler.items import ListItem, Price, Rating, TopKList
from topkcrawler.page.addresses import is_web_url
from topkcrawler.page.text import words

if TYPE_CHECKING:
    from topkcrawler.library.brands.find_gaps import Gap
    from topkcrawler.library.item_table import ItemRow
    from topkcrawler.library.voting.fusion import Appearance

_COLUMNS = 6
_COLUMNS_BESIDE_TEXT = 4
_LONGEST_CELL = 80
_HEAT_UP_TO_RANK = (1, 2, 3, 5, 10)


def web_url(url: str | None) -> str | None:
    """The address, if it is safe to link to: `javascript:` and `data:` are not."""
    return url if url and url.lower().startswith(("http://", "https://")) and is_web_url(url) else None


def address(article: "TopKList | Gap") -> str | None:
    """Its address on the web. A saved page may name none."""
    return web_url(article.url) or web_url(article.canonical_url)


def heat(place: "Appearance") -> str:
    """The style of a place in a list."""
    if place.self_listed:
        return "own"
    if not place.ranked:
        return "listed"
    return f"heat-{sum(place.rank <= rank for rank in _HEAT_UP_TO_RANK)}"


class Figure(NamedTuple):
    """An item's price or rating."""

    text: str
    written: str
    """The page's own words, where they say more."""


class ItemTable:
    """Lays out a list's items: price and rating first, then the attributes that fit into a column."""

    def __init__(self, record: TopKList) -> None:
        read = {
            "Price": any(item.price for item in record.items),
            "Rating": any(item.rating for item in record.items),
        }
        self.figures = [name for name, is_read in read.items() if is_read]
        longest: dict[str, int] = {}
        for item in record.items:
            for name, value in self._attributes(item).items():
                longest[name] = max(len(value), longest.get(name, 0))
        room = _COLUMNS_BESIDE_TEXT if any(item.description for item in record.items) else _COLUMNS
        self.columns = [name for name, length in longest.items() if length <= _LONGEST_CELL][
            : room - len(self.figures)
        ]

    def figure(self, item: ListItem, name: str) -> Figure:
        """It takes in the attribute of its name, which would be a second column with that heading."""
        text = price(item.price) if name == "Price" else rating(item.rating)
        written = "; ".join(value for key, value in item.attributes.items() if key.capitalize() == name)
        is_same = words(written) == words(text)[: len(words(written))]
        return Figure(text, "" if is_same else written)

    def others(self, item: ListItem) -> dict[str, str]:
        """The attributes that stand under the item's name."""
        return {name: value for name, value in self._attributes(item).items() if name not in self.columns}

    def _attributes(self, item: ListItem) -> dict[str, str]:
        return {
            name: value for name, value in item.attributes.items() if name.capitalize() not in self.figures
        }


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def outcome_label(outcome: str) -> str:
    return "not fetched" if outcome == "dropped_by_title" else outcome.replace("_", " ")


def price(value: Price | None) -> str:
    """Such as "from 12.50 USD per month per user"."""
    if value is None or not value.amount:
        return "Free" if value else ""
    amount = f"{value.amount:,.2f}".removesuffix(".00")
    units = [f"per {unit}" for unit in (value.period, value.per) if unit]
    text = " ".join(filter(None, ("from" * value.is_from, amount, value.currency, *units)))
    return text + ", or free" * value.has_free_plan


def rating(value: Rating | None) -> str:
    numbers = (value.value, value.best) if value else ()
    return " / ".join(f"{number:g}" for number in numbers if number is not None)


def item_price(row: "ItemRow") -> str:
    if row.price is None:
        return ""
    terms = (row.price_per, bool(row.price_is_from), bool(row.price_has_free_plan))
    return price(Price(row.price, row.price_currency, row.price_period, *terms))


def item_rating(row: "ItemRow") -> str:
    return "" if row.rating is None else rating(Rating(row.rating, row.rating_best))
