"""The content processor: from where each item starts to its name, attributes and context."""

from collections.abc import Mapping, Sequence

from topkcrawler.content.columns import Schema
from topkcrawler.content.descriptions import SHORTEST_PARAGRAPH
from topkcrawler.content.links import link_in
from topkcrawler.content.matching import NameIndex
from topkcrawler.content.prices import labelled_price, stated_price
from topkcrawler.content.readings import Reading, read_items
from topkcrawler.content.repeats import find_repeats
from topkcrawler.content.rows import summary_rows
from topkcrawler.content.text import is_usual
from topkcrawler.content.vocabulary import DESCRIPTION_LABEL
from topkcrawler.items import Column, ListItem, Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.page.blocks import Block, Entry
from topkcrawler.page.grid import Tables


def process(
    blocks: Sequence[Block],
    entries: Sequence[Entry],
    title: Title,
    taxonomy: Taxonomy,
    *,
    tables: Tables | None = None,
) -> tuple[list[ListItem], list[Column]]:
    """One item for each entry, in the entries' order, and the columns of their attributes.

    `tables` are those of the blocks, from a caller who has laid them out already.
    """
    if not entries:
        return [], []
    tables = Tables(blocks) if tables is None else tables
    readings = read_items(blocks, entries, title, tables, taxonomy)
    items = [reading.item for reading in readings]
    names = NameIndex([item.name for item in items])
    schema = Schema(items, taxonomy)
    schema.add_readings(dict(enumerate(readings)))

    if not schema.columns or not is_usual(len(item.description or "") > SHORTEST_PARAGRAPH for item in items):
        taken = {block for reading in readings for block in reading.section.blocks}
        if repeats := find_repeats(blocks, names, taken):
            fuller = dict(
                zip(repeats, read_items(blocks, list(repeats.values()), title, tables, taxonomy), strict=True)
            )
            schema.add_readings(fuller)
            _complete(items, fuller)

    own = {tables.round(entry.block) for entry in entries}
    for place, cell, row in summary_rows((table for table in tables if table not in own), names):
        schema.add_row(place, row)
        items[place].url = items[place].url or link_in(cell.lines)

    for item in items:
        described = (value for label, value in item.attributes.items() if DESCRIPTION_LABEL.fullmatch(label))
        item.description = item.description or next(described, None)
        item.price = item.price or labelled_price(item.attributes.items())
    # A sum in prose is the item's price only in a list of things that have prices.
    prices = [item.price or stated_price(item.description or "") for item in items]
    if is_usual(prices, 0.3):
        for item, price in zip(items, prices, strict=True):
            item.price = price
    return items, schema.columns


def _complete(items: Sequence[ListItem], fuller: Mapping[int, Reading]) -> None:
    for place, reading in fuller.items():
        item, other = items[place], reading.item
        item.description = max(item.description or "", other.description or "", key=len) or None
        item.award = item.award or other.award
        item.url = item.url or other.url
        item.image = item.image or other.image
        item.price = item.price or other.price
