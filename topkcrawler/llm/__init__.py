"""Asks a language model about the pages of which the ranker is unsure."""
