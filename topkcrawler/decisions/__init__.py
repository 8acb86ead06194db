"""Second opinions on a page's list, as values: what a judge is shown, and what comes of the answer."""
