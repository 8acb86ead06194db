"""What a download needs beside Scrapy's downloader."""
