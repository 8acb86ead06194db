"""A page's authors, dates and language, for its record."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from topkcrawler.knowledge.wordlists import BASE_LANGUAGE
from topkcrawler.page.document import Page
from topkcrawler.page.metadata.authors import read_authors
from topkcrawler.page.metadata.byline import byline_blocks, find_headline
from topkcrawler.page.metadata.dates import read_dates
from topkcrawler.page.metadata.region import country_of
from topkcrawler.page.metadata.structured import Node, types_of

_ARTICLE = re.compile(r"Article|Posting|Report|HowTo|Recipe|Guide")
_OTHER_PAGE = re.compile(r"Page\b|CreativeWork")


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
    # Only the United States puts the month first, and it has most of the English pages that name no country.
    country = country_of(page)
    day_first = country != "US" if country else page.language not in (BASE_LANGUAGE, None)
    authors = read_authors(page, articles, byline, blocks[headline:])
    return PageMetadata(page.language, authors, *read_dates(page, articles, byline, day_first))


def _articles(nodes: Sequence[Node]) -> list[Node]:
    """The objects that describe the page itself. Further articles are its teasers, and reviews its items'."""
    types = [(types_of(node), node) for node in nodes[:200]]
    articles = [node for kind, node in types if _ARTICLE.search(kind)]
    return articles[:2] + [node for kind, node in types if _OTHER_PAGE.search(kind)][:3]
