"""The SQLite store of lists, and the questions it answers."""
