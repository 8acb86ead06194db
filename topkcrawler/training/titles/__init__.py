"""Builds models/titles.zip from labelled titles."""
