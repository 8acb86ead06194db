"""The content processor: from where each item starts to its name, attributes and context."""

from collections.abc import Sequence

from topkcrawler.content.attributes.columns import Schema
from topkcrawler.content.descriptions import SHORTEST_PARAGRAPH
from topkcrawler.content.drafts import draft_items
from topkcrawler.content.links.select_link import select_links
from topkcrawler.content.names.matching import NameIndex, find_repeats
from topkcrawler.content.prices.currencies import PageCurrencies
from topkcrawler.content.prices.select_price import select_prices
from topkcrawler.content.ratings.select_rating import select_ratings
from topkcrawler.content.sections.groups import group_headings
from topkcrawler.content.tables.rows import TableRow, summary_rows
from topkcrawler.content.trims import true_for_most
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

    are_described = true_for_most(len(item.description or "") > SHORTEST_PARAGRAPH for item in items)
    if not schema.columns or not are_described:
        taken = {block for draft in first for block in draft.section.blocks}
        if repeats := find_repeats(blocks, names, taken):
            repeated = draft_items(blocks, list(repeats.values()), title, tables, taxonomy)
            fuller = dict(zip(repeats, repeated, strict=True))
            schema.add_drafts(fuller)
            for place, draft in fuller.items():
                drafts[place].append(draft)
                _complete(items[place], draft.item)

    own_tables = {tables.round(entry.block) for entry in entries}
    for place, row in summary_rows((table for table in tables if table not in own_tables), names, language):
        schema.add_row(place, row)
        first[place].summary_rows.append(row)
    for place, (heading, number) in group_headings(blocks, entries).items():
        schema.add_row(place, TableRow({"section": heading, "section rank": str(number)}))

    prices = select_prices(drafts, title, PageCurrencies(blocks, page, language))
    is_description = DESCRIPTION_LABEL[language].fullmatch
    links, ratings = select_links(drafts), select_ratings(drafts, page)
    for item, link, price, rating in zip(items, links, prices, ratings, strict=True):
        described = (value for label, value in item.attributes.items() if is_description(label))
        item.description = item.description or next(described, None)
        item.price, item.rating = price, rating
        item.url, item.affiliate, item.destination = link or (None, None, None)
    return items, schema.columns


def _complete(item: ListItem, other: ListItem) -> None:
    """Fills an item's gaps from another appearance of it."""
    item.description = max(item.description or "", other.description or "", key=len) or None
    item.award = item.award or other.award
    item.image = item.image or other.image
