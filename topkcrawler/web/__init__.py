"""The web app over a library: its views, templates and static files."""
