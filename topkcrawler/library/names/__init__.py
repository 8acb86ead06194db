"""The words of titles and names, and which names are one thing."""
