"""Where a crawl starts: its arguments, seed files and web searches."""
