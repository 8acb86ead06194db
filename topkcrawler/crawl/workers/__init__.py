"""Reads large folders and archives on every core. docs/scale.md describes it.

The crawl's own process cuts the files into batches, each of which is one request. A worker process takes a
batch's pages through the downloader middlewares and the pipelines up to the record. The crawl's own process
keeps the feeds, the library, the job and the report.
"""
