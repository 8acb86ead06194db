"""An item's name and award, and the other parts of its headline."""
