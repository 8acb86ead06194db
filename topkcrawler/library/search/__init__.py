"""Finds lists: by all of a query's words, by a score as people search, and by browsing."""
