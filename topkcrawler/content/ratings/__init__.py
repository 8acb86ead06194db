"""An item's one overall score."""
