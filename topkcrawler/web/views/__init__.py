"""The app's pages. Only a POST fetches or stores anything."""

from topkcrawler.web.views import api, brand, crawls, lists, rankings
from topkcrawler.web.views.blueprint import pages

__all__ = ["api", "brand", "crawls", "lists", "pages", "rankings"]
