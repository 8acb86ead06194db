"""Builds each file in models/."""
