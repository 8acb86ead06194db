"""The seeds spider, and one small file for each site."""
