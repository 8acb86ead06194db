"""Reads a title: whether it promises a list, and of what."""
