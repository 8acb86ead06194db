"""A page, read only as far as a stage asks: its titles need no tree, and its links need no blocks."""

import copy
from functools import cached_property
from itertools import chain

from topkcrawler.knowledge.wordlists import Language, reading_language
from topkcrawler.page.addresses import (
    absolute_url,
    canonical_url,
    is_web_url,
    original_url,
    saved_address,
    site_of,
)
from topkcrawler.page.blocks import Block
from topkcrawler.page.decoding import as_utf8
from topkcrawler.page.metadata.language import detect_language, language_tags, sample_text
from topkcrawler.page.metadata.structured import StructuredData
from topkcrawler.page.sniff import PageTitles, sniff_titles
from topkcrawler.page.tree import Element, parse
from topkcrawler.page.walk.read_blocks import number_blocks, read_blocks


class Page:
    """One HTML page. No stage changes its tree.

    Making one raises UnreadablePageError or LimitError (size); reading `root` or `blocks` may raise
    LimitError (depth, size).
    """

    def __init__(self, html: str | bytes, url: str | None = None, content_type: str | None = None) -> None:
        self.utf8 = as_utf8(html, content_type)
        self.url = url
        self._skim = True

    @cached_property
    def titles(self) -> PageTitles:
        return sniff_titles(self.utf8)

    @cached_property
    def root(self) -> Element:
        return parse(self.utf8)

    @cached_property
    def blocks(self) -> list[Block]:
        """Its visible text. Of a menu, a footer or a comment thread, only the first blocks are read."""
        return number_blocks(self._walked, self.reading_language)

    @cached_property
    def _walked(self) -> list[Block]:
        return read_blocks(self.root, self.base_url, self._skim)

    @cached_property
    def structured_data(self) -> StructuredData:
        return StructuredData(self.root)

    @cached_property
    def language(self) -> str | None:
        """The ISO 639-1 code of the language that its text is in, whatever `<html lang>` says."""
        declared = next(iter(language_tags(self.root, self.structured_data)), None)
        return detect_language(f"{next(filter(None, self.titles), '')} {sample_text(self._walked)}", declared)

    @property
    def reading_language(self) -> Language:
        return reading_language(self.language)

    @property
    def whole(self) -> "Page":
        """The same page and tree, with all of its boilerplate among its blocks."""
        return self._unskimmed if self._skim else self

    @cached_property
    def _unskimmed(self) -> "Page":
        whole = copy.copy(self)
        whole.root, whole._skim = self.root, False
        vars(whole).pop("blocks", None)
        vars(whole).pop("_walked", None)
        return whole

    @cached_property
    def _noted_url(self) -> str | None:
        """Where the page was fetched from: for a saved one, what the browser noted in it."""
        return self.url if is_web_url(self.url) else saved_address(self.utf8) or self.url

    @cached_property
    def base_url(self) -> str | None:
        """What the page's links are relative to. For a saved page, its address on the web if known."""
        url = self._noted_url
        if url and url.startswith("file:") and is_web_url(self.canonical_url):
            url = self.canonical_url
        return self.base_at(url)

    def base_at(self, url: str | None) -> str | None:
        """What its links would be relative to at this address: its <base>, else the address."""
        return (self._base and absolute_url(self._base, url)) or url

    @cached_property
    def _base(self) -> str | None:
        return next((href for base in self.root.iter("base") if (href := base.get("href"))), None)

    @property
    def site(self) -> str | None:
        """Who published it, also where a web archive serves the copy."""
        return site_of(self.canonical_url and original_url(self.canonical_url))

    @cached_property
    def canonical_url(self) -> str | None:
        links = (
            link for link in self.root.iter("link") if "canonical" in link.get("rel", "").lower().split()
        )
        declared = chain((link.get("href", "") for link in links), self.structured_data.meta("og:url"))
        base_url = self.base_at(self._noted_url)
        addresses = (absolute_url(href, base_url) for href in declared if href.strip())
        return canonical_url(self._noted_url, filter(None, addresses))
