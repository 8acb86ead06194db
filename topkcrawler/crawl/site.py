"""The base of a spider for one site. docs/adding-a-site.md shows how to write one."""

import re
from collections.abc import Sequence
from typing import Any

from cssselect import HTMLTranslator, SelectorError

from topkcrawler.crawl.frontier.page_links import UrlFilter
from topkcrawler.crawl.spider import ListSpider
from topkcrawler.errors import InputError


class SiteSpider(ListSpider):
    """Give it a `name` and `start_urls`. The rest is optional, as are `depth` and `max_pages`."""

    allow: str | Sequence[str] = ()
    """Regular expressions. If there are any, a link is followed only if its address holds a match."""
    deny: str | Sequence[str] = ()
    """Regular expressions. A link whose address holds a match is never followed."""
    render: bool = False
    """Run each page's scripts in Chromium before reading its title and links."""
    item_css: str | None = None
    """A CSS selector for the heading of each item, for a site whose lists are otherwise misread."""

    def __init__(self, name: str | None = None, **arguments: Any) -> None:
        super().__init__(name, **arguments)
        self.url_filter = UrlFilter(self._patterns("allow", self.allow), self._patterns("deny", self.deny))
        try:
            HTMLTranslator().css_to_xpath(self.item_css or "*")
        except SelectorError as error:
            raise InputError(f"item_css of the spider {self.name} is no CSS selector: {error}.") from None

    def own_seeds(self) -> Sequence[str]:
        if not self.start_urls and type(self).start is SiteSpider.start:
            raise InputError(f"The spider {self.name} has no start_urls. Set them, or give -a seeds=.")
        return [self.start_urls] if isinstance(self.start_urls, str) else self.start_urls

    def _patterns(self, attribute: str, patterns: str | Sequence[str]) -> list[re.Pattern[str]]:
        try:
            return [
                re.compile(pattern) for pattern in ([patterns] if isinstance(patterns, str) else patterns)
            ]
        except re.error as error:
            problem = f"{error.pattern!r} is no regular expression: {error.msg}"
            raise InputError(f"In {attribute} of the spider {self.name}, {problem}.") from None
