"""Items as the rows of a table, and the tables within an item."""
