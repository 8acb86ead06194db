"""Reads large folders and archives on every core. docs/scale.md describes it.

The crawl cuts the files into batches, each of which is one request. A worker process takes a batch's pages
through the flow, and hands back those that need the browser or cannot be read. The crawl's own process keeps
the browser, the feeds, the job and the report.
"""
