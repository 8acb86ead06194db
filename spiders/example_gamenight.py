from topkcrawler import SiteSpider
from topkcrawler.crawl.seeds.defaults import bundled_folder


class ExampleGameNightSpider(SiteSpider):
    """A CSS hint: each pick stands under a slogan, which would otherwise be taken for its name."""

    name = "example_gamenight"
    start_urls = [bundled_folder("topkcrawler.spiders", "samples/gamenight")]
    item_css = ".pick .game"
