"""The commands that fill the library, or ask it. Scrapy names a command after its module alone."""
