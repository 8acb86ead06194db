"""A page's authors, dates and language, for its record."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.page.metadata.authors import read_authors
from topkcrawler.page.metadata.byline import byline_blocks, find_headline
from topkcrawler.page.metadata.dates import read_dates
from topkcrawler.page.metadata.language import detect_language
from topkcrawler.page.metadata.region import country_of, declared_language
from topkcrawler.page.metadata.structured import Node, types_of
from topkcrawler.page.zones import Zone

_ARTICLE = re.compile(r"Article|Posting|Report|HowTo|Recipe|Guide")
_OTHER_PAGE = re.compile(r"Page\b|CreativeWork")
_MARGINS = sum(Zone.MARGINS)
_SHORTEST_PROSE = 60
_SAMPLED_LINES = 12
_SAMPLED_LENGTH = 150


class PageMetadata(NamedTuple):
    """The fields of a record by the same names."""

    language: str | None
    authors: list[str]
    published: str | None
    modified: str | None


def read_metadata(page: Page, title: str) -> PageMetadata:
    """`title` is the text of the title that promises the list. It tells which heading the byline follows."""
    data, blocks = page.structured_data, page.blocks
    headline = find_headline(blocks, title)
    byline, articles = byline_blocks(blocks, headline), _articles(data.nodes)
    language = detect_language(_sample(blocks[headline:], title), declared_language(page))
    # Only the United States puts the month first, and it has most of the English pages that name no country.
    country = country_of(page)
    day_first = country != "US" if country else language not in ("en", None)
    published, modified = read_dates(page, articles, byline, day_first)
    return PageMetadata(
        language, read_authors(data, articles, byline, blocks[headline:]), published, modified
    )


def _articles(nodes: Sequence[Node]) -> list[Node]:
    """The objects that describe the page itself. Further articles are its teasers, and reviews its items'."""
    types = [(types_of(node), node) for node in nodes[:200]]
    articles = [node for kind, node in types if _ARTICLE.search(kind)]
    return articles[:2] + [node for kind, node in types if _OTHER_PAGE.search(kind)][:3]


def _sample(blocks: Sequence[Block], title: str) -> str:
    """The starts of the first paragraphs, since menus and notices may be in another language."""
    lines = []
    for block in blocks:
        if len(block.text) > _SHORTEST_PROSE and not block.zones & _MARGINS & ~blocks[0].zones:
            lines.append(block.text[:_SAMPLED_LENGTH].rpartition(" ")[0])
            if len(lines) == _SAMPLED_LINES:
                break
    return " ".join([title, *lines])
