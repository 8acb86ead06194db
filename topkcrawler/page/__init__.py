"""From a page's bytes to its titles, its tree and its text blocks."""
