"""Turns a list's entries into items: names, attributes, links, images and prices."""
