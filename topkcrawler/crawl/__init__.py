"""The parts of a crawl that spiders, middlewares and pipelines share."""
