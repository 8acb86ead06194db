from topkcrawler import SiteSpider
from topkcrawler.crawl.seeds.defaults import bundled_folder


class ExamplePantrySpider(SiteSpider):
    """URL patterns: the editors' guides are wanted, and the sponsored and readers' lists are not."""

    name = "example_pantry"
    start_urls = [bundled_folder("topkcrawler.spiders", "samples/pantry")]
    allow = (r"/guides/",)
    deny = (r"/sponsored-",)
