"""The web app over a library."""
