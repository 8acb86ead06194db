"""An item's price."""
