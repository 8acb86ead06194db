"""Runs the content processor on a page whose items' heads are marked, so that no ranker has a say."""

from functools import cache

from topkcrawler.content.processor import process
from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.page.blocks import Entry
from topkcrawler.page.document import Page

URL = "https://example.com/guides/best"


@cache
def taxonomy():
    return Taxonomy.load()


def entries_of(blocks):
    """An entry for the first block of each element with the attribute `item`."""
    heads = [block for block in blocks if block.element.get("item") is not None and block.line == 0]
    labels = [b.number.rest if b.number and b.number.marked and b.number.rest else b.text for b in heads]
    return [Entry(rank, *head) for rank, head in enumerate(zip(heads, labels, strict=True), 1)]


def read_with_columns(body, concept="things", url=URL, head=""):
    page = Page(f"<!doctype html>{head}<title>Best things</title>{body}", url)
    title = Title("Best things", concept=concept)
    return process(page.blocks, entries_of(page.blocks), title, taxonomy(), page=page)


def read(body, **options):
    return read_with_columns(body, **options)[0]


def field(body, name, **options):
    return [getattr(item, name) for item in read(body, **options)]


def headings(*lines):
    return "".join(f"<h2 item>{line}</h2><p>Text number {n}.</p>" for n, line in enumerate(lines))


def bullets(*lines):
    return "<ol>" + "".join(f"<li item>{line}</li>" for line in lines) + "</ol>"


def sections(*bodies):
    """A numbered heading over each body."""
    names = ("Aster", "Birch", "Cedar", "Dahlia", "Elder")
    return "".join(f"<h2 item>{n + 1}. {names[n]}</h2>{body}" for n, body in enumerate(bodies))
