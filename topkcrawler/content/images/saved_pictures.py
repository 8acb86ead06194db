"""The pictures that a browser saved beside a page."""

from collections.abc import Sequence

from topkcrawler.items import TopKList
from topkcrawler.page.addresses import beside_saved_page
from topkcrawler.page.document import Page


def point_to_saved_pictures(record: TopKList, pages: Sequence[Page]) -> None:
    """A saved page's links resolve against its address on the web, where these pictures never were."""
    for page in pages:
        if page.url and page.url.startswith("file:"):
            for entry in record.items:
                entry.image = entry.image and beside_saved_page(entry.image, page.base_url, page.url)
