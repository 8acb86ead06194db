"""An item's labelled values, and the list's columns."""
