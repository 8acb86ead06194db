"""The app's pages. Only a POST fetches or stores anything."""

from topkcrawler.web.views import (
    brand_pages,
    crawl_pages,
    extract_api,
    list_pages,
    ranking_pages,
    review_pages,
)
from topkcrawler.web.views.blueprint import pages

__all__ = [
    "brand_pages",
    "crawl_pages",
    "extract_api",
    "list_pages",
    "pages",
    "ranking_pages",
    "review_pages",
]
