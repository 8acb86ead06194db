"""The pages that name a brand but add nothing to its share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.brands.market import Market
from topkcrawler.library.display import address, web_url
from topkcrawler.library.names.terms import terms
from topkcrawler.library.review.queue import kept_page, queued
from topkcrawler.library.storage.packed_pages import unpack
from topkcrawler.page.document import Page

_AROUND = 70
"""How many characters to quote on each side of the name."""


@dataclass(frozen=True, slots=True)
class Uncounted:
    id: str
    url: str | None
    """Its address on the web."""
    title: str
    kind: Literal["doubtful", "prose"]
    """A page that waits for review, or a voting list that has the name only in its text."""
    quote: str


def uncounted(market: Market) -> list[Uncounted]:
    pattern = _name_pattern(market.brand)
    return [*_doubtful(market, pattern), *_in_prose(market, pattern)]


def _doubtful(market: Market, pattern: re.Pattern[str]) -> Iterator[Uncounted]:
    """Those whose titles are on the topic and, without a topic, those whose likeliest list has the brand."""
    library, brand = market.library, market.brand
    subjects = [set(query.subject) for query in market.selection.queries]
    takes_any_topic = market.has_own_topics and not brand.is_common_word
    voting = {record.id for record in market.lists}
    for waiting in queued(library, "doubtful"):
        if waiting.id in voting or waiting.seen_at > (library.time or waiting.seen_at):
            continue
        is_on_topic = any(map(set(terms(waiting.title)).issuperset, subjects))
        if not (kept := kept_page(library, waiting.id) if is_on_topic or takes_any_topic else None):
            continue
        if is_on_topic or any(brand.matches(line.opening) for line in kept.verdict.lines):
            pages = unpack(kept.copies)
            if quote := _quote(pattern, _text(pages, pattern, "//p | //li | //td | //h2 | //h3 | //h4")):
                url = web_url(kept.url) or web_url(pages[0].canonical_url)
                yield Uncounted(kept.id, url, kept.title, "doubtful", quote)


def _in_prose(market: Market, pattern: re.Pattern[str]) -> Iterator[Uncounted]:
    for record in market.lists:
        if market.own in market.competitors_in(record) or market.brand.is_alternatives_list(record):
            continue
        quote = _quote(pattern, "\n".join(item.description or "" for item in record.items))
        # The library's copy is the page of today.
        if not (quote or market.library.time) and (kept := kept_page(market.library, record.id)):
            quote = _quote(pattern, _text(unpack(kept.copies), pattern, "//p"))
        if quote:
            yield Uncounted(record.id, address(record), record.title, "prose", quote)


def _name_pattern(brand: Brand) -> re.Pattern[str]:
    """A name that is also an ordinary word must have its capital."""
    words = r"\s+".join(map(re.escape, brand.name.split()))
    first = re.escape(brand.name[0].upper())
    return re.compile(rf"(?<!\w){f'(?={first})' * brand.is_common_word}(?i:{words})(?!\w)")


def _text(pages: list[Page], pattern: re.Pattern[str], path: str) -> str:
    # Parsing costs far more than a look at the markup.
    naming = (page for page in pages if pattern.search(page.utf8.decode(errors="replace")))
    elements = (element for page in naming for element in page.root.xpath(path))
    return "\n".join(" ".join(element.xpath("string()").split()) for element in elements)


def _quote(pattern: re.Pattern[str], text: str) -> str:
    """The words round the first mention, or nothing."""
    if not (found := pattern.search(text)):
        return ""
    before, after = text[: found.start()].rpartition("\n")[2], text[found.end() :].partition("\n")[0]
    if len(before) > _AROUND:
        before = "…" + before[-_AROUND:].partition(" ")[2]
    if len(after) > _AROUND:
        after = after[:_AROUND].rpartition(" ")[0] + "…"
    return before + found[0] + after
