"""One Scrapy command a file. Scrapy imports them all at each start, so each imports its work late."""
