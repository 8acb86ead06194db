"""The site that the stored job and the stored Redis queue were crawling when they were killed.

A test serves it as a proxy, so that its addresses need no port.
"""

from tests.server import NAMES, hub, list_page

HOME = "http://lists.example/"
LISTS = [f"{HOME}best-laptops/{number}" for number in range(6)]
ROUTES = {
    f"{HOME}robots.txt": f"Sitemap: {HOME}sitemap.xml",
    f"{HOME}sitemap.xml": f"<urlset><url><loc>{LISTS[5]}</loc></url></urlset>",
    HOME: hub(*((url, "The 5 Best Laptops") for url in LISTS[:4]), ("/reviews?page=2", "Next")),
    f"{HOME}reviews?page=2": hub(LISTS[4]),
    **{url: list_page(names=[f"{name} {url[-1]}" for name in NAMES]) for url in LISTS},
}
