"""What one appearance of a list says of its items. A page may show the list two or three times."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from topkcrawler.content.attributes.labels import Pair
from topkcrawler.content.attributes.named import without_names_in_labels
from topkcrawler.content.attributes.pairs import find_pairs
from topkcrawler.content.descriptions import find_descriptions
from topkcrawler.content.images.select_image import find_images
from topkcrawler.content.names.headlines import Headline
from topkcrawler.content.names.leads import LONGEST_HEADLINE, first_sentence
from topkcrawler.content.names.select_name import read_headlines
from topkcrawler.content.sections.section import Section, cut_sections
from topkcrawler.content.tables.boxes import rows_of_boxes
from topkcrawler.content.tables.rows import TableRow, read_rows
from topkcrawler.content.tables.specifications import read_specifications
from topkcrawler.items import ListItem, Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.page.blocks import Block, Entry
from topkcrawler.page.grid import Tables
from topkcrawler.page.lines import Line

_MOST_LINES_OF_FACTS = 3
_LONGEST_LINE_OF_FACTS = 80
_BETWEEN_FACTS = re.compile(" ?[|•·] ?")


@dataclass
class ItemDraft:
    """An item without attributes, and the parts that they are made of."""

    item: ListItem
    section: Section
    headline: Headline
    row: TableRow
    pairs: list[Pair]
    tables: Tables
    summary_rows: list[TableRow] = field(default_factory=list)
    """Its rows in the tables that sum the list up."""

    @cached_property
    def lines(self) -> list[Line]:
        """Its lines but for the head, in the page's order, with those in tables."""
        section = self.section
        lines = [*section.above, *section.body, *section.tabled]
        return sorted(lines, key=lambda line: line.block.index) if section.tabled else lines

    @cached_property
    def prose(self) -> list[Line]:
        """Its running text, which may start in its head."""
        body = [x for x in self.section.body if len(x.text) > _LONGEST_LINE_OF_FACTS or x.is_sentence]
        return [self.section.head, *body] if self.headline.prose else body

    @cached_property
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
    whole = [section for section, _ in rows]
    headlines = read_headlines(blocks, whole, title, taxonomy)
    names = [headline.name for headline in headlines]
    specifications = [read_specifications(*each, tables) for each in zip(whole, names, strict=True)]
    rests = [
        section.without((headline.name_line, headline.award_line), tabled)
        for section, headline, (tabled, _) in zip(whole, headlines, specifications, strict=True)
    ]
    sections = without_names_in_labels(rests, names)
    pairs, images = find_pairs(sections), find_images(sections, names)
    descriptions = find_descriptions(sections, [headline.prose for headline in headlines], pairs)
    drafts = {}
    for n, (section, headline) in enumerate(zip(sections, headlines, strict=True)):
        item = _item(section, headline)
        item.image, item.description = images[n], descriptions[n]
        own_pairs = specifications[n][1] + pairs[n]
        drafts[section.entry] = ItemDraft(item, section, headline, rows[n][1], own_pairs, tables)
    return [drafts[entry] for entry in entries]


def name_items(
    blocks: Sequence[Block], entries: Sequence[Entry], title: Title, tables: Tables, taxonomy: Taxonomy
) -> list[ListItem]:
    """The items of `process` with only their ranks, names, headings and awards, which is much quicker."""
    sections = [section for section, _ in _rows(blocks, entries, tables)]
    headlines = read_headlines(blocks, sections, title, taxonomy)
    items = {each[0].entry: _item(*each) for each in zip(sections, headlines, strict=True)}
    return [items[entry] for entry in entries]


def _rows(
    blocks: Sequence[Block], entries: Sequence[Entry], tables: Tables
) -> list[tuple[Section, TableRow]]:
    return read_rows(entries, tables) or rows_of_boxes(blocks, cut_sections(blocks, entries))


def _item(section: Section, headline: Headline) -> ListItem:
    text = section.entry.block.text
    heading = text if len(text) <= LONGEST_HEADLINE else first_sentence(text, section.language)
    return ListItem(rank=section.entry.rank, name=headline.name, heading=heading, award=headline.award)
