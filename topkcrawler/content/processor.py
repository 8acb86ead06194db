"""The content processor: from where each item starts to its name, attributes and context."""

from collections.abc import Mapping, Sequence

from topkcrawler.content.attributes.columns import Schema
from topkcrawler.content.descriptions import SHORTEST_PARAGRAPH
from topkcrawler.content.drafts import ItemDraft, draft_items, name_items
from topkcrawler.content.links.choice import link_in
from topkcrawler.content.names.matching import NameIndex
from topkcrawler.content.prices.amounts import labelled_price, stated_price
from topkcrawler.content.sections.groups import group_headings
from topkcrawler.content.sections.repeats import find_repeats
from topkcrawler.content.tables.rows import summary_rows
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
    drafts = draft_items(blocks, entries, title, tables, taxonomy)
    items = [draft.item for draft in drafts]
    names = NameIndex([item.name for item in items])
    schema = Schema(items, taxonomy)
    schema.add_drafts(dict(enumerate(drafts)))

    if not schema.columns or not is_usual(len(item.description or "") > SHORTEST_PARAGRAPH for item in items):
        taken = {block for draft in drafts for block in draft.section.blocks}
        if repeats := find_repeats(blocks, names, taken):
            fuller = dict(
                zip(
                    repeats, draft_items(blocks, list(repeats.values()), title, tables, taxonomy), strict=True
                )
            )
            schema.add_drafts(fuller)
            _complete(items, fuller)

    own = {tables.round(entry.block) for entry in entries}
    for place, cell, row in summary_rows((table for table in tables if table not in own), names):
        schema.add_row(place, row)
        items[place].url = items[place].url or link_in(cell.lines)

    for place, heading in group_headings(blocks, entries).items():
        schema.add_section(place, heading)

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


def process_names(
    blocks: Sequence[Block],
    entries: Sequence[Entry],
    title: Title,
    taxonomy: Taxonomy,
    *,
    tables: Tables | None = None,
) -> list[ListItem]:
    """The items of `process` with only their ranks, names, headings and awards, which is much quicker."""
    if not entries:
        return []
    return name_items(blocks, entries, title, Tables(blocks) if tables is None else tables, taxonomy)


def _complete(items: Sequence[ListItem], fuller: Mapping[int, ItemDraft]) -> None:
    for place, draft in fuller.items():
        item, other = items[place], draft.item
        item.description = max(item.description or "", other.description or "", key=len) or None
        item.award = item.award or other.award
        item.url = item.url or other.url
        item.image = item.image or other.image
        item.price = item.price or other.price
