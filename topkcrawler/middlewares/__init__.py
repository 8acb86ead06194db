"""Downloader middlewares. addon.py lists them in their order."""

from topkcrawler.middlewares.builtin import Cookies, MetaRefresh
from topkcrawler.middlewares.gate import TitleGate
from topkcrawler.middlewares.site_limits import PageBudget, SiteBounds

__all__ = ["Cookies", "MetaRefresh", "PageBudget", "SiteBounds", "TitleGate"]
