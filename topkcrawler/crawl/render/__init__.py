"""Shows pages to Chromium."""
