"""Proposes the runs of blocks that may be a page's list."""
