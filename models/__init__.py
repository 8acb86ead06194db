"""Data files only. README.md here gives the source and licence of each."""
