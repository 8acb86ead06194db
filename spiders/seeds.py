from collections.abc import Sequence

from topkcrawler.crawl.jobs import redis_url
from topkcrawler.crawl.seeds.defaults import default_seeds
from topkcrawler.crawl.spider import ListSpider


class SeedsSpider(ListSpider):
    """Finds the lists of any sites, sitemaps, feeds, saved pages or WARC files. See docs/crawling.md."""

    name = "seeds"

    def own_seeds(self) -> Sequence[str]:
        return default_seeds(shared=bool(redis_url(self.settings)))
