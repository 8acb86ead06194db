"""Downloader middlewares. addon.py lists them in their order."""

from topkcrawler.middlewares.bounds import PageBudget, SiteBounds
from topkcrawler.middlewares.builtin import Cookies, MetaRefresh
from topkcrawler.middlewares.gate import TitleGate

__all__ = ["Cookies", "MetaRefresh", "PageBudget", "SiteBounds", "TitleGate"]
