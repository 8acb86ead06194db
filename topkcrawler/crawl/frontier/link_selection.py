"""Decides which links are worth a request, and how urgent each is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from scrapy.utils.datatypes import LocalCache

from topkcrawler.crawl.downloads.hosts import origin_of, scope_of
from topkcrawler.crawl.frontier.budget import SiteBudgets
from topkcrawler.crawl.frontier.page_links import Link, PageLinks, page_address
from topkcrawler.crawl.frontier.priorities import LAST, is_likely, link_priority, list_promise
from topkcrawler.crawl.frontier.traps import Traps, has_repeating_path, pagination_family, variant_family
from topkcrawler.page.document import Page

MOST_UNFOLLOWED = 1000

# A queue this many budgets long has enough to spare for what robots.txt or a redirect will take out.
_QUEUED_BUDGETS = 4
_QUEUED_AT_LEAST = 1000
_REMEMBERED_HREFS = 5000
_SITEMAPS_AT_LEAST = 50
_PAGES_A_SITEMAP = 20


class ChosenLink(NamedTuple):
    """A page to request."""

    url: str
    site: str
    depth: int
    priority: int
    family: str | None = None
    """The calendar, search or pagination that it is part of."""


class Frontier:
    """Chooses links to follow. Its set of seen URLs is an optimisation on top of the dupefilter."""

    def __init__(
        self, max_depth: int, max_pages: int, promise: Callable[[str], float], wants: Callable[[str], bool]
    ) -> None:
        self.max_depth = max_depth
        self.budgets = SiteBudgets(max_pages)
        self.traps = Traps()
        self._promise = promise
        self._wants = wants
        self._most_queued = max_pages and max(_QUEUED_BUDGETS * max_pages, _QUEUED_AT_LEAST)
        self._depths: dict[int, int] = {}
        self._queued: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._addresses: LocalCache[tuple[str, str], tuple[str, str] | None] = LocalCache(_REMEMBERED_HREFS)
        self._unfollowed: set[int] = set()
        self._titles: set[int] = set()
        self._sitemaps: Counter[str] = Counter()

    def add_seeds(self, urls: Iterable[str]) -> None:
        """Seeds keep depth 0 and cost no budget, even if a link to one is found before it is fetched."""
        self._depths.update((hash(url), 0) for url in urls)

    def admits_sitemap(self, site: str) -> bool:
        """Count one more of the sitemaps that a site names, of which a news archive has thousands."""
        self._sitemaps[site] += 1
        budget = self.budgets.max_pages
        return not budget or self._sitemaps[site] <= max(_SITEMAPS_AT_LEAST, budget // _PAGES_A_SITEMAP)

    def depth_of(self, url: str, queued_at: int) -> int:
        """The page's smallest known depth. A shorter path to it may be found while it is queued."""
        return min(queued_at, self._depths.get(hash(url), queued_at))

    def links_from_page(self, page: PageLinks, site: str, depth: int, family: str | None) -> list[ChosenLink]:
        """The new links, within the site, of a page at that depth. Raises LimitError."""
        links = [
            page.read(href, url)
            for href in page.anchors
            if (url := self._within(site, href, page.base_url)) and self._is_new(url, depth + 1)
        ]
        scored = [(link, list_promise(link, self._promise)) for link in links]
        among_lists = any(is_likely(score) and not variant_family(link.url) for link, score in scored)
        chosen_links = [
            chosen for pair in scored if (chosen := self._choose(*pair, site, depth + 1, among_lists))
        ]
        # Any new link justifies a hub's next page. That is not so for a calendar, which is endless.
        paginated = family is not None and family == pagination_family(page.url)
        if family and (among_lists or (paginated and any(chosen.family is None for chosen in chosen_links))):
            self.traps.reset(family)
        return chosen_links

    def links_from_listing(self, links: Iterable[Link], site: str | None) -> list[ChosenLink]:
        """The new entries of a sitemap or feed: those of that site, or of any."""
        chosen_links = []
        for link in links:
            url = page_address(link.url, None)
            if url and site in (None, scope_of(url)) and self._is_new(url, 1):
                link = link._replace(url=url)
                if chosen := self._choose(link, list_promise(link, self._promise), scope_of(url), 1, False):
                    chosen_links.append(chosen)
        return chosen_links

    def note_unfollowed(self, page: Page, site: str) -> None:
        """Note the new links of a page at the greatest depth."""
        if len(self._unfollowed) < MOST_UNFOLLOWED:
            for href in (links := PageLinks(page)).anchors:
                url = self._within(site, href, links.base_url)
                if url and hash(url) not in self._depths and self._wants(url):
                    self._unfollowed.add(hash(url))

    @property
    def unfollowed(self) -> int:
        """How many links were past the depth limit. Counting ends at about MOST_UNFOLLOWED."""
        return len(self._unfollowed)

    def _within(self, site: str, href: str, base_url: str) -> str | None:
        """A link's address, if that is a page of the site."""
        # Most of a page's links are its site's menus, which the last page had too.
        key = (origin_of(base_url) if href.startswith(("/", "http://", "https://")) else base_url, href)
        if key not in self._addresses:
            url = page_address(href, base_url)
            self._addresses[key] = (url, scope_of(url)) if url else None
        address = self._addresses[key]
        return address[0] if address and address[1] == site else None

    def found_title(self, family: str, title: str) -> None:
        """Note a list title in a URL family. A new title shows that the family is not a crawler trap."""
        if hash((family, title)) not in self._titles:
            self._titles.add(hash((family, title)))
            self.traps.reset(family)

    def _is_new(self, url: str, depth: int) -> bool:
        known = self._depths.get(hash(url))
        if known is not None and depth < known:
            self._depths[hash(url)] = depth
        return known is None and self._wants(url)

    def _choose(
        self, link: Link, promise: float, site: str, depth: int, among_lists: bool
    ) -> ChosenLink | None:
        if hash(link.url) in self._depths or has_repeating_path(link.url) or not self.budgets.allows(site):
            return None
        family = variant_family(link.url)
        if family and not (link.text and is_likely(self._promise(link.text))):
            priority = LAST
        else:
            expands = depth < self.max_depth
            priority = link_priority(link, promise, expands=expands, among_lists=among_lists)
            family = None if family else pagination_family(link.url)
        if (family and self.traps.is_exhausted(family)) or self._is_past_budget(site, priority):
            return None
        self._depths[hash(link.url)] = depth
        self._unfollowed.discard(hash(link.url))
        self._queued[site][priority] += 1
        return ChosenLink(link.url, site, depth, priority, family)

    def _is_past_budget(self, site: str, priority: int) -> bool:
        """Whether the budget would be spent long before its turn. This keeps a huge site's queue small."""
        ahead = sum(count for level, count in self._queued[site].items() if level >= priority)
        return 0 < self._most_queued <= ahead
