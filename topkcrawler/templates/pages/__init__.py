"""What is kept of each page for clustering."""
