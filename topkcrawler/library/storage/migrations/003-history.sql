-- Each crawl or refresh, and each day of a loaded feed. Checks do not overlap: two that would are one.
CREATE TABLE checks (started_at TEXT PRIMARY KEY, ended_at TEXT NOT NULL);
-- How a decision reads a list's page as it was at one time. `version` is null for "no list".
-- `lines` holds the keys of the lines that the page had, or nil where the row stands in for a sighting.
CREATE TABLE corrections (
    id TEXT NOT NULL,
    decision INTEGER NOT NULL REFERENCES decisions,
    seen_at TEXT NOT NULL,
    version INTEGER REFERENCES versions,
    lines BLOB NOT NULL,
    PRIMARY KEY (id, decision, seen_at)
);
CREATE INDEX corrections_by_decision ON corrections (decision);
-- Each period in which a list stayed the same, derived from its sightings, absences and corrections.
-- `until` is null for the current one, and `reason` is set where the list was gone.
CREATE TABLE spans (
    span INTEGER PRIMARY KEY,
    list INTEGER NOT NULL REFERENCES lists,
    version INTEGER NOT NULL REFERENCES versions,
    since TEXT NOT NULL,
    until TEXT,
    last_seen TEXT NOT NULL,
    reason TEXT
);
CREATE INDEX spans_by_list ON spans (list, since);
-- As `contents`, for the versions that are no longer a list's newest. Its rowid is the version.
CREATE VIRTUAL TABLE former_contents USING fts5(words, spellings, tokenize = "ascii tokenchars '+#.'");
-- Every address at which a list's page was read, in the form that identity.py gives it.
CREATE TABLE addresses (address TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (address, id)) WITHOUT ROWID;
CREATE INDEX addresses_by_id ON addresses (id);
-- The id that an article's records have since it moved, and the id of its list.
CREATE TABLE moves (record_id TEXT PRIMARY KEY, id TEXT NOT NULL);
-- When a page that answered was first found without its list. A check on a later day may confirm it.
CREATE TABLE unconfirmed_absences (id TEXT PRIMARY KEY, seen_at TEXT NOT NULL);

-- `state` is what the review queue shows, and `crawled_state` what it would be without any decision.
ALTER TABLE kept_pages ADD COLUMN crawled_state TEXT;
ALTER TABLE kept_pages ADD COLUMN site TEXT;
CREATE INDEX kept_pages_by_site ON kept_pages (site, state);
ALTER TABLE decisions ADD COLUMN decided_by TEXT NOT NULL DEFAULT 'person';
