"""What a page says of itself: its authors, dates, language, currency and structured data."""
