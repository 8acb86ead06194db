"""The one walk over a tree, which cuts it into the blocks of text that a browser shows."""
