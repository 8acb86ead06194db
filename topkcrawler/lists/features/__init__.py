"""The evidence that the models weigh: about a block, a candidate and a page."""
