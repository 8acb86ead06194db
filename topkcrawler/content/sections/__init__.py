"""Which part of the page belongs to which item."""
