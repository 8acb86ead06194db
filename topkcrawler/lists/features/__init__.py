"""The named features of members and of candidates, which the ranker's models weigh."""
