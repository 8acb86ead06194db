"""Which lists vote in a merged ranking, and the table of their votes."""
