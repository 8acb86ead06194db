"""Builds the shipped word, place and WordNet tables."""
