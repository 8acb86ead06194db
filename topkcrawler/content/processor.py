"""The content processor: from where each item starts to its name, attributes and context."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from topkcrawler.content.columns import Schema, concept_of
from topkcrawler.content.grids import Tables, place_of
from topkcrawler.content.images import find_images
from topkcrawler.content.lines import Line, is_usual
from topkcrawler.content.links import find_links, web_address
from topkcrawler.content.matching import NameIndex
from topkcrawler.content.names import LONGEST_HEADLINE, first_sentence, read_headlines
from topkcrawler.content.pairs import Pair, find_pairs, is_empty, split_pair
from topkcrawler.content.prices import is_price_line, labelled_price, read_price, stated_price
from topkcrawler.content.repeats import find_repeats
from topkcrawler.content.sections import Section, cut_sections
from topkcrawler.content.separators import Headline
from topkcrawler.content.tables import TableRow, read_rows, summary_rows, take_specifications
from topkcrawler.content.vocabulary import CALL_TO_ACTION, DESCRIPTION_LABEL
from topkcrawler.items import Column, ListItem, Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.page.blocks import Block, Entry

_SHORTEST_PROSE = 120


@dataclass(slots=True)
class _Reading:
    """What one appearance of the list says of an item."""

    item: ListItem
    section: Section
    headline: Headline
    row: TableRow
    pairs: list[Pair] = field(default_factory=list)


def process(
    blocks: Sequence[Block], entries: Sequence[Entry], title: Title, taxonomy: Taxonomy
) -> tuple[list[ListItem], list[Column]]:
    """One item for each entry, in the entries' order, and the columns of their attributes."""
    if not entries:
        return [], []
    place = place_of(entries[0].block)
    tables = Tables(blocks, roles=place is not None and place[0].tag != "table")
    readings = _read(blocks, entries, title, tables)
    items = [reading.item for reading in readings]
    schema = Schema(len(items))
    _add_attributes(dict(enumerate(readings)), schema, taxonomy)
    names = NameIndex([item.name for item in items])
    if not is_usual(len(item.description or "") > _SHORTEST_PROSE for item in items):
        taken = {block for reading in readings for block in reading.section.blocks}
        if repeats := find_repeats(blocks, names, taken):
            again = dict(zip(repeats, _read(blocks, list(repeats.values()), title, tables), strict=True))
            _add_attributes(again, schema, taxonomy)
            for place, reading in again.items():
                _complete(items[place], reading.item)
    own = {tables.round(entry.block) for entry in entries}
    for place, cell, row in summary_rows((table for table in tables if table not in own), names):
        for label, value in row.labelled.items():
            schema.add(place, label, value, "header")
    for item, attributes in zip(items, schema.attributes, strict=True):
        item.attributes = attributes
        item.price = item.price or labelled_price(attributes) or stated_price([item.description or ""])
        item.description = item.description or next(
            (value for label, value in attributes.items() if DESCRIPTION_LABEL.fullmatch(label)), None
        )
    return items, schema.columns


def _read(blocks: Sequence[Block], entries: Sequence[Entry], title: Title, tables: Tables) -> list[_Reading]:
    """A reading for each entry, in the entries' order."""
    rows = read_rows(entries, tables) or [(section, TableRow()) for section in cut_sections(blocks, entries)]
    sections = [section for section, _ in rows]
    for section, row in rows:
        section.tabled = row.lines
    headlines = read_headlines(sections, title)
    names = [headline.name for headline in headlines]
    specifications = [take_specifications(s, name, tables) for s, name in zip(sections, names, strict=True)]
    pairs = find_pairs([[*section.above, *section.body] for section in sections])
    links, images = find_links(sections, names), find_images(sections, names)
    stock = Counter(text for section in sections for text in {line.text for line in section.body})
    readings: dict[Entry, _Reading] = {}
    for n, ((section, row), headline) in enumerate(zip(rows, headlines, strict=True)):
        text = section.entry.block.text
        item = ListItem(
            rank=section.entry.rank,
            name=headline.name,
            heading=text if len(text) <= LONGEST_HEADLINE else first_sentence(text),
            award=headline.award,
            url=links[n],
            image=images[n],
            description=_description(section, headline, pairs[n], stock, len(sections)),
            price=_price(section, headline, [*specifications[n], *pairs[n]], row),
        )
        readings[section.entry] = _Reading(item, section, headline, row, [*specifications[n], *pairs[n]])
    return [readings[entry] for entry in entries]


def _description(section, headline, pairs, stock, size):
    labelled = {line: pair for pair in pairs for line in pair.lines}
    lines = [x for x in section.body if _is_prose(x) and stock[x.text] <= max(2, size / 2)]
    free = [x.text for x in lines if x not in labelled or (len(x.text) > 200 and x.block.list_item is None)]
    if not free and not headline.prose:
        free = [x.text for x in lines if x.is_sentence and len(x.text) > 60 and x.block.list_item is None]
    return "\n".join(filter(None, [headline.prose, *free])) or None


def _is_prose(line: Line) -> bool:
    text = line.text
    if line.block.level:
        return False
    if len(text) > _SHORTEST_PROSE:
        return True
    if line.is_link and not line.is_sentence or is_price_line(text) or sum(map(str.isalpha, text[:30])) < 3:
        return False
    if CALL_TO_ACTION.match(text) and any(run.link is not None for run in line.runs) and not line.is_sentence:
        return False
    return (
        line.is_sentence
        or line.block.list_item is not None
        or line.block.tag in ("p", "dd")
        or text.count(" ") > 3
    )


def _price(section, headline, pairs, row):
    if headline.price and (price := read_price(headline.price)):
        return price
    if price := labelled_price({**row.labelled, **{pair.label: pair.value for pair in reversed(pairs)}}):
        return price
    labelled = {line for pair in pairs for line in pair.lines}
    tags = [x.text for x in (*section.above, *section.body) if x not in labelled and is_price_line(x.text)]
    return read_price(" ".join(tags[:4]))


def _add_attributes(readings: dict[int, _Reading], schema: Schema, taxonomy: Taxonomy) -> None:
    unlabelled: dict[str, dict[int, str]] = {}
    for place, reading in readings.items():
        for label, value in reading.row.labelled.items():
            schema.add(place, label, value, "header")
        for pair in reading.pairs:
            if not is_empty(pair.value):
                schema.add(place, pair.label, pair.value, "pair")
        for key, value in (reading.headline.fields | reading.row.unlabelled).items():
            if key == "by":
                schema.add(place, "by", value, "pair")
            elif (key.startswith(("(", "rest"))) and (pair := split_pair(value)) and pair[1]:
                schema.add(place, *pair, "pair")
            elif not is_empty(value):
                unlabelled.setdefault(key, {})[place] = value
    for key, values in unlabelled.items():
        concept = concept_of(list(values.values()), taxonomy)
        if (
            concept is None
            and is_usual(value.count(" ") > 2 for value in values.values())
            and not key.startswith("(")
        ):
            if not any(readings[place].item.description for place in values):
                for place, value in values.items():
                    readings[place].item.description = value
                continue
            concept = "tagline"
        schema.add_unlabelled(concept or "detail", values)


def _complete(item: ListItem, fuller: ListItem) -> None:
    item.description = fuller.description or item.description
    item.award = item.award or fuller.award
    item.url = item.url or fuller.url
    item.image = item.image or fuller.image
    item.price = item.price or fuller.price
