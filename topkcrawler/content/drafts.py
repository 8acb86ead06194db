"""What one appearance of a list says of its items. A page may show the list two or three times."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from topkcrawler.content.attributes.labels import Pair
from topkcrawler.content.attributes.pairs import find_pairs
from topkcrawler.content.descriptions import find_descriptions
from topkcrawler.content.images.choice import find_images
from topkcrawler.content.links.choice import find_links
from topkcrawler.content.names.choice import read_headlines
from topkcrawler.content.names.headlines import Headline
from topkcrawler.content.names.leads import LONGEST_HEADLINE, first_sentence
from topkcrawler.content.prices.amounts import is_price_line, labelled_price, read_price
from topkcrawler.content.sections.section import Section, cut_sections
from topkcrawler.content.tables.boxes import rows_of_boxes
from topkcrawler.content.tables.rows import TableRow, read_rows
from topkcrawler.content.tables.specifications import take_specifications
from topkcrawler.items import ListItem, Price, Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.page.blocks import Block, Entry
from topkcrawler.page.grid import Tables
from topkcrawler.page.lines import Line
from topkcrawler.page.text import visible_text

_MOST_PRICE_LINES = 4
_MOST_LINES_OF_FACTS = 3
_LONGEST_LINE_OF_FACTS = 80
_BETWEEN_FACTS = re.compile(" ?[|•·] ?")


@dataclass(slots=True)
class ItemDraft:
    """An item without attributes, and the parts that they are made of."""

    item: ListItem
    section: Section
    headline: Headline
    row: TableRow
    pairs: list[Pair]

    @property
    def facts(self) -> dict[tuple[int, int], str]:
        """The short, unlabelled parts of the first lines ("Norway · 2019"), by line and place in it."""
        labelled = {line for pair in self.pairs for line in pair.lines}
        return {
            (row, place): part
            for row, line in enumerate(self.section.body[:_MOST_LINES_OF_FACTS])
            if len(line.text) <= _LONGEST_LINE_OF_FACTS
            and not line.is_sentence
            and line not in labelled
            and ": " not in line.text
            for place, part in enumerate(_BETWEEN_FACTS.split(line.text))
        }


def draft_items(
    blocks: Sequence[Block], entries: Sequence[Entry], title: Title, tables: Tables, taxonomy: Taxonomy
) -> list[ItemDraft]:
    """A draft for each entry, in the entries' order."""
    rows = _rows(blocks, entries, tables)
    sections = [section for section, _ in rows]
    headlines = read_headlines(sections, title, taxonomy)
    names = [headline.name for headline in headlines]
    specifications = [take_specifications(s, name, tables) for s, name in zip(sections, names, strict=True)]
    pairs = find_pairs(sections)
    descriptions = find_descriptions(sections, [headline.prose for headline in headlines], pairs)
    links, images = find_links(sections, names), find_images(sections, names)
    drafts = {}
    for n, ((section, row), headline) in enumerate(zip(rows, headlines, strict=True)):
        item = ListItem(
            rank=section.entry.rank,
            name=headline.name,
            heading=_heading(section),
            award=headline.award,
            url=links[n],
            image=images[n],
            description=descriptions[n],
        )
        draft = drafts[section.entry] = ItemDraft(item, section, headline, row, specifications[n] + pairs[n])
        item.price = _price(draft)
    return [drafts[entry] for entry in entries]


def name_items(
    blocks: Sequence[Block], entries: Sequence[Entry], title: Title, tables: Tables, taxonomy: Taxonomy
) -> list[ListItem]:
    """For each entry, in the entries' order, an item with only its rank, name, heading and award."""
    sections = [section for section, _ in _rows(blocks, entries, tables)]
    items = {
        section.entry: ListItem(
            rank=section.entry.rank, name=headline.name, heading=_heading(section), award=headline.award
        )
        for section, headline in zip(sections, read_headlines(sections, title, taxonomy), strict=True)
    }
    return [items[entry] for entry in entries]


def _rows(
    blocks: Sequence[Block], entries: Sequence[Entry], tables: Tables
) -> list[tuple[Section, TableRow]]:
    return read_rows(entries, tables) or rows_of_boxes(blocks, cut_sections(blocks, entries))


def _heading(section: Section) -> str:
    text = section.entry.block.text
    return text if len(text) <= LONGEST_HEADLINE else first_sentence(text)


def _offer(line: Line) -> str:
    """The line's text, or only its first link's where that is a price tag in a row of shops' buttons."""
    first, last = line.runs[0].link, line.runs[-1].link
    if first is None or first is last or is_price_line(line.text) or not line.is_link:
        return line.text
    return visible_text("".join(run.text for run in line.runs if run.link is first))


def _price(draft: ItemDraft) -> Price | None:
    """The price in the headline, else a labelled one, else that of the first price tags."""
    section, pairs = draft.section, draft.pairs
    if draft.headline.price and (price := read_price(draft.headline.price)):
        return price
    if price := labelled_price([*draft.row.labelled.items(), *((pair.label, pair.value) for pair in pairs)]):
        return price
    labelled = {line for pair in pairs for line in pair.lines}
    texts = [_offer(line) for line in (*section.above, *section.body) if line not in labelled]
    tags = list(filter(is_price_line, [*draft.row.unlabelled.values(), *texts]))
    return read_price(" | ".join(tags[:_MOST_PRICE_LINES])) if tags else None
