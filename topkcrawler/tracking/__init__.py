"""What crawls for a library, or writes from it: refresh, web search and the brand report."""
