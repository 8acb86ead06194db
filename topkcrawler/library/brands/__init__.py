"""Follows a brand, with all its products, through the lists of its market."""
