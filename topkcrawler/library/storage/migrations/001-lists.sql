-- `lists`, `titles` and `contents` are derived from the newest version of each list, and share its rowid.
CREATE TABLE lists (
    list INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    version INTEGER,
    site TEXT,
    concept TEXT,
    k INTEGER,
    period_start TEXT,
    period_end TEXT
);
CREATE TABLE versions (
    version INTEGER PRIMARY KEY,
    list INTEGER NOT NULL REFERENCES lists,
    digest BLOB NOT NULL,
    record TEXT NOT NULL,
    UNIQUE (list, digest)
);
CREATE TABLE sightings (
    sighting INTEGER PRIMARY KEY,
    list INTEGER NOT NULL REFERENCES lists,
    seen_at TEXT NOT NULL,
    version INTEGER NOT NULL REFERENCES versions,
    UNIQUE (list, seen_at, version)
);
CREATE VIRTUAL TABLE titles USING fts5(concept, title, place, years, tokenize = "ascii tokenchars '+#'");
CREATE VIRTUAL TABLE contents USING fts5(words, spellings, tokenize = "ascii tokenchars '+#.'");
CREATE TABLE template_runs (
    run INTEGER PRIMARY KEY,
    ran_at TEXT NOT NULL,
    source TEXT NOT NULL,
    method TEXT NOT NULL,
    clusters INTEGER NOT NULL,
    cost REAL,
    seconds REAL NOT NULL
);
CREATE TABLE template_pages (
    run INTEGER NOT NULL REFERENCES template_runs,
    url TEXT NOT NULL,
    cluster INTEGER NOT NULL,
    PRIMARY KEY (run, url)
);
