"""The ways of clustering pages, and what they share."""
