"""Separates a cluster's pages into their template and their content."""
