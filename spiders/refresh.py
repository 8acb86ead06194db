from topkcrawler.tracking import refresh_spider


class RefreshSpider(refresh_spider.RefreshSpider):
    """The `refresh` command as a spider, for Scrapyd. See docs/weekly.md."""

    name = "refresh"
