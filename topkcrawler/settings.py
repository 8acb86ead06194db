"""Scrapy settings of this project. addon.py holds the defaults, and docs/settings.md describes them."""

from topkcrawler import addon as _addon

BOT_NAME = "topkcrawler"
SPIDER_MODULES = ["topkcrawler.spiders"]
NEWSPIDER_MODULE = "topkcrawler.spiders"
COMMANDS_MODULE = "topkcrawler.commands"
ADDONS = {"topkcrawler.Addon": 0}
LOG_LEVEL = "INFO"
STATS_DUMP = False

# An add-on acts only once a crawl starts. Commands need its values before that, and so do settings modules
# that import this one and extend its dicts.
globals().update(_addon.DEFAULTS | _addon.CRAWL_DEFAULTS)
TOPK_EVERY_SPIDER = True
ITEM_PIPELINES = _addon.STAGES | _addon.COMPONENTS["ITEM_PIPELINES"]
DOWNLOADER_MIDDLEWARES, EXTENSIONS = (
    _addon.COMPONENTS[name] | _addon.CRAWL_COMPONENTS[name]
    for name in ("DOWNLOADER_MIDDLEWARES", "EXTENSIONS")
)
FEED_EXPORTERS = dict(_addon.CRAWL_EXPORTERS)
