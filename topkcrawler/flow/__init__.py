"""The steps from a page to its outcome, without any I/O. docs/how-it-works.md draws them."""
