"""Scrapy settings of the project. docs/settings.md describes each TOPK_ setting."""

BOT_NAME = "topkcrawler"
SPIDER_MODULES = ["topkcrawler.spiders"]
NEWSPIDER_MODULE = "topkcrawler.spiders"
COMMANDS_MODULE = "topkcrawler.commands"

# Extraction
TOPK_METHOD = "learned"
TOPK_GATE = True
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
    "topkcrawler.pipelines.LibraryPipeline": 900,
}

# Library
TOPK_LIBRARY = None
TOPK_ALIASES = None
TOPK_BRAVE_KEY = None
TOPK_BRAVE_URL = None
TOPK_SEARXNG_URL = None
TOPK_SEARCH_RESULTS = 20

# Crawling
USER_AGENT = "topkcrawler/0.1 (collects top-k lists; obeys robots.txt)"
ROBOTSTXT_OBEY = True
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 1.0
CONCURRENT_REQUESTS = 32
CONCURRENT_REQUESTS_PER_DOMAIN = 8
# Scrapy starts this many tasks for every response, and a page gives at most one item.
CONCURRENT_ITEMS = 2
DOWNLOAD_TIMEOUT = 30
DOWNLOAD_MAXSIZE = 16 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_VERIFY_CERTIFICATES = True
RETRY_TIMES = 3
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"
REDIRECT_MAX_TIMES = 10
# A longer delay is a page that reloads itself, not one that has moved.
METAREFRESH_MAXDELAY = 10
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
SCHEDULER_PRIORITY_QUEUE = "topkcrawler.crawl.frontier.fairness.FairQueue"
# Among equals, first found is first fetched: what a page shows at its top, and the shorter way to a page.
SCHEDULER_MEMORY_QUEUE = "topkcrawler.crawl.frontier.queues.PackedQueue"
SCHEDULER_DISK_QUEUE = "scrapy.squeues.PickleFifoDiskQueue"
DOWNLOADER_MIDDLEWARES = {
    "topkcrawler.middlewares.saved.SavedPages": 20,
    "topkcrawler.middlewares.SiteBounds": 70,
    "topkcrawler.middlewares.guard.AddressGuard": 80,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "topkcrawler.middlewares.robots.Robots": 100,
    "topkcrawler.middlewares.PageBudget": 110,
    "topkcrawler.middlewares.pace.Pace": 120,
    "topkcrawler.middlewares.TitleGate": 543,
    "topkcrawler.middlewares.render.RenderFirst": 544,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "topkcrawler.middlewares.MetaRefresh": 580,
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
    "topkcrawler.middlewares.Cookies": 700,
    "topkcrawler.middlewares.logins.SeedLogins": 800,
}
EXTENSIONS = {
    "topkcrawler.extensions.logs.RedactedLog": 0,
    "topkcrawler.extensions.progress.ProgressLine": 0,
    "topkcrawler.extensions.summary.Summary": 0,
}
LOG_LEVEL = "INFO"
LOG_FORMATTER = "topkcrawler.extensions.logs.PageLogFormatter"
STATS_DUMP = False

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
ADDONS["topkcrawler.middlewares.postpone.JobsAddon"] = 0
TOPK_REDIS_URL = None
TOPK_WORKER_TIMEOUT = 15
