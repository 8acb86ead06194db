"""An item's picture."""
