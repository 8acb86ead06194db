"""Saved pages, and the files that hold many: WARC and the other containers."""
