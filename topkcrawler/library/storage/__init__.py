"""The SQLite file: opening it, its schema and migrations, and its search index."""
