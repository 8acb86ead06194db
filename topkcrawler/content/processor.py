"""The content processor: from where each item starts to its name, attributes and context."""

from collections.abc import Sequence

from topkcrawler.content.attributes.columns import Schema
from topkcrawler.content.descriptions import SHORTEST_PARAGRAPH
from topkcrawler.content.drafts import draft_items, name_items
from topkcrawler.content.links.choice import link_in
from topkcrawler.content.links.destinations import follow
from topkcrawler.content.names.matching import NameIndex
from topkcrawler.content.prices.choice import find_prices
from topkcrawler.content.prices.currencies import PageCurrencies
from topkcrawler.content.ratings.choice import find_ratings
from topkcrawler.content.sections.groups import group_headings
from topkcrawler.content.sections.repeats import find_repeats
from topkcrawler.content.tables.rows import summary_rows
from topkcrawler.content.text import is_usual
from topkcrawler.content.vocabulary import DESCRIPTION_LABEL
from topkcrawler.items import Column, ListItem, Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.page.blocks import Block, Entry
from topkcrawler.page.document import Page
from topkcrawler.page.grid import Tables


def process(
    blocks: Sequence[Block],
    entries: Sequence[Entry],
    title: Title,
    taxonomy: Taxonomy,
    *,
    tables: Tables | None = None,
    page: Page | None = None,
) -> tuple[list[ListItem], list[Column]]:
    """One item for each entry, in the entries' order, and the columns of their attributes.

    `tables` are those of the blocks, from a caller who has laid them out already. `page` is the list's first
    page, which tells its currency and may declare ratings.
    """
    if not entries:
        return [], []
    tables, language = Tables(blocks) if tables is None else tables, entries[0].block.language
    first = draft_items(blocks, entries, title, tables, taxonomy)
    items = [draft.item for draft in first]
    names = NameIndex([item.name for item in items], language)
    schema = Schema(items, taxonomy, language)
    schema.add_drafts(dict(enumerate(first)))
    drafts = [[draft] for draft in first]

    if not schema.columns or not is_usual(len(item.description or "") > SHORTEST_PARAGRAPH for item in items):
        taken = {block for draft in first for block in draft.section.blocks}
        if repeats := find_repeats(blocks, names, taken):
            repeated = draft_items(blocks, list(repeats.values()), title, tables, taxonomy)
            fuller = dict(zip(repeats, repeated, strict=True))
            schema.add_drafts(fuller)
            for place, draft in fuller.items():
                drafts[place].append(draft)
                _complete(items[place], draft.item)

    links = [next((draft.link for draft in own if draft.link), None) for own in drafts]
    own_tables = {tables.round(entry.block) for entry in entries}
    for place, cell, row in summary_rows(
        (table for table in tables if table not in own_tables), names, language
    ):
        schema.add_row(place, row)
        first[place].summary_rows.append(row)
        links[place] = links[place] or link_in(cell.lines)
    for place, heading in group_headings(blocks, entries).items():
        schema.add_section(place, heading)

    prices = find_prices(items, drafts, title, PageCurrencies(blocks, page, language), language)
    ratings = find_ratings(items, drafts, page, language)
    for item, entry, link, price, rating in zip(items, entries, links, prices, ratings, strict=True):
        described = (
            value for label, value in item.attributes.items() if DESCRIPTION_LABEL[language].fullmatch(label)
        )
        item.description = item.description or next(described, None)
        item.price, item.rating = price, rating
        if link:
            is_affiliate, item.destination = follow(link.url, entry.block.base_url)
            item.url, item.affiliate = link.url, is_affiliate or link.is_sponsored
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


def _complete(item: ListItem, other: ListItem) -> None:
    """Fills an item's gaps from another appearance of it."""
    item.description = max(item.description or "", other.description or "", key=len) or None
    item.award = item.award or other.award
    item.image = item.image or other.image
