"""The parts of a crawl that spiders, middlewares and pipelines share."""

import sys

from topkcrawler.crawl.moved import MovedModules

sys.meta_path.append(MovedModules())
