-- When the crawl or load that first filled the library saw its last list. Later lists are new ones.
CREATE TABLE first_crawl (ended_at TEXT NOT NULL);
