"""Scrapy extensions that tell how a crawl goes."""
