"""A loopback crawl of real pages, beside a CrawlSpider that only follows their links.

python -m benchmarks.crawl_speed
"""

from pathlib import Path
from statistics import median
from typing import ClassVar

from scrapy.linkextractors import LinkExtractor
from scrapy.settings import BaseSettings, default_settings
from scrapy.spiders import CrawlSpider, Rule

from benchmarks.corpus import corpus_parser
from benchmarks.crawling import RealPages, RealSite, Run, crawl_site, finished, start
from tests.server import Server


class PlainSpider(CrawlSpider):
    """Runs on Scrapy's defaults, without the project's components."""

    name = "plain"
    rules = (Rule(LinkExtractor(allow=r"^http://127\.0\.0\.1:")),)
    allowed_domains: ClassVar[list[str]] = ["127.0.0.1"]

    def __init__(self, url: str) -> None:
        super().__init__(start_urls=[url])

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        kept = ("LOG_LEVEL", "TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED")
        for name in dir(default_settings):
            if name.isupper() and name not in kept and settings.getpriority(name) == 20:
                settings.set(name, getattr(default_settings, name), "spider")
        off = {"COOKIES_ENABLED": False, "TOPK_EVERY_SPIDER": False}
        settings.setdict(off, "spider")


def show(name: str, runs: list[Run]) -> tuple[float, float]:
    pages = runs[0].stats["downloader/response_status_count/200"]
    rate, cpu_rate = (pages / median(r.seconds for r in runs), pages / median(r.cpu_seconds for r in runs))
    lists = runs[0].stats.get("item_scraped_count", 0)
    print(f"{name:12} {pages:,} pages, {lists:,} lists: {rate:.0f} pages/s, {cpu_rate:.0f} a CPU second")
    return rate, cpu_rate


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    ours, plain = [], []
    with Server(RealSite(RealPages(args.corpus), args.pages)) as server:
        for _ in range(args.rounds):
            ours.append(crawl_site(server.url()))
            plain.append(
                finished(start("runspider", Path(__file__).resolve(), "-a", f"url={server.url()}")())
            )
    (rate, cpu_rate), (plain_rate, plain_cpu_rate) = show("seeds", ours), show("CrawlSpider", plain)
    print(f"ratio        {rate / plain_rate:.2f}, {cpu_rate / plain_cpu_rate:.2f} by CPU time (target: 1.7)")


if __name__ == "__main__":
    main()
