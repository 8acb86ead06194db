"""An item's link, and where it leads."""
