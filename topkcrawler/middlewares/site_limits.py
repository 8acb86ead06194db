"""Keeps a crawl within its sites and their budgets."""

from scrapy import Request, signals
from scrapy.crawler import Crawler
from w3lib.url import canonicalize_url

from topkcrawler.crawl.downloads.hosts import scope_of
from topkcrawler.crawl.jobs.scheduler import durable_scheduler
from topkcrawler.crawl.meta import Meta, is_first_try
from topkcrawler.crawl.page_results import Skip
from topkcrawler.crawl.shared import Component
from topkcrawler.crawl.spider import ListComponent


class SiteBounds(Component):
    """Ends a link's redirect where it leaves the site, before the other site's robots.txt is asked for."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._skip_dupefilter_for_loops, signals.request_scheduled)

    def process_request(self, request: Request) -> None:
        meta = request.meta
        bound = "redirect_urls" in meta and Meta.SITE in meta and not meta.get(Meta.ANY_SITE)
        if bound and scope_of(request.url) != meta[Meta.SITE]:
            raise Skip("offsite", f"It redirects off the site, to {request.url}.")

    def _skip_dupefilter_for_loops(self, request: Request) -> None:
        """The dupefilter would drop it silently, even where a page redirects to itself to set a cookie."""
        if earlier := request.meta.get("redirect_urls"):
            request.dont_filter |= canonicalize_url(request.url) in map(canonicalize_url, earlier)


class PageBudget(ListComponent):
    """Counts a linked page against its site's budget, or skips it if that is spent or it is in a trap."""

    def process_request(self, request: Request) -> None:
        meta, frontier = request.meta, self.spider.frontier
        if Meta.SITEMAP in meta and not frontier.budgets.allows(meta[Meta.SITEMAP] or scope_of(request.url)):
            raise Skip("budget")
        if Meta.SITE not in meta or not is_first_try(request):
            return
        if Meta.FAMILY in meta and not frontier.traps.enter(meta[Meta.FAMILY]):
            raise Skip("trap")
        job = durable_scheduler(self.crawler)
        if not frontier.budgets.spend(meta[Meta.SITE], None if job is None else job.spend):
            raise Skip("budget")
