-- Each time at which a list's page was found without it. A later sighting brings the list back.
CREATE TABLE absences (
    list INTEGER NOT NULL REFERENCES lists,
    seen_at TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (list, seen_at)
);
-- The first absence since the list's last sighting.
ALTER TABLE lists ADD COLUMN gone_at TEXT;
CREATE INDEX gone_lists ON lists (gone_at) WHERE gone_at IS NOT NULL;
