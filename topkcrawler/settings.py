"""Scrapy settings of the project. docs/settings.md describes each TOPK_ setting."""

BOT_NAME = "topkcrawler"
SPIDER_MODULES = ["topkcrawler.spiders"]
NEWSPIDER_MODULE = "topkcrawler.spiders"
COMMANDS_MODULE = "topkcrawler.commands"

# Extraction
TOPK_METHOD = "learned"
TOPK_UNCOUNTED = True
TOPK_MIN_CONFIDENCE = None
TOPK_TAXONOMY = None
TOPK_MODELS = None
TOPK_TEMPLATES = None

# Rendering
TOPK_RENDER = "auto"
TOPK_BROWSER = None
TOPK_RENDER_TIMEOUT = 15

# Pipelines
ITEM_PIPELINES = {
    "topkcrawler.pipelines.CandidatesPipeline": 100,
    "topkcrawler.pipelines.RankingPipeline": 200,
    "topkcrawler.pipelines.ContentPipeline": 300,
}

# Library
TOPK_LIBRARY = None
TOPK_ALIASES = None
TOPK_BRAVE_KEY = None
TOPK_BRAVE_URL = None
TOPK_SEARXNG_URL = None
TOPK_SEARCH_RESULTS = 20

# Crawling

# Feeds
ADDONS = {"topkcrawler.exporters.extension.FeedsAddon": 0}
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {
    "jsonl": "topkcrawler.exporters.formats.JsonLinesExporter",
    "jsonlines": "topkcrawler.exporters.formats.JsonLinesExporter",
    "jl": "topkcrawler.exporters.formats.JsonLinesExporter",
    "json": "topkcrawler.exporters.formats.JsonExporter",
    "csv": "topkcrawler.exporters.formats.CsvExporter",
    "xlsx": "topkcrawler.exporters.formats.XlsxExporter",
}

# Jobs and many machines
TOPK_REDIS_URL = None
