-- The newest copy of each page that gave a list or may hold one. `id` is that of its record.
CREATE TABLE kept_pages (
    id TEXT PRIMARY KEY,
    state TEXT NOT NULL,
    url TEXT,
    title TEXT NOT NULL,
    confidence REAL NOT NULL,
    seen_at TEXT NOT NULL,
    verdict TEXT NOT NULL,
    copies BLOB NOT NULL
);
CREATE INDEX kept_pages_by_state ON kept_pages (state, confidence DESC, id);
-- What people decided. A page's last decision counts, and `undo` holds what it replaced.
-- `label` and `html` are for training, and null for a list whose page the library lacks.
CREATE TABLE decisions (
    decision INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    title TEXT NOT NULL,
    decided_at TEXT NOT NULL,
    saved TEXT NOT NULL,
    undo TEXT NOT NULL,
    label TEXT,
    html BLOB
);
CREATE INDEX decisions_by_page ON decisions (id, decision);
-- A language model's replies, by a hash of the model's name and the page's outline.
CREATE TABLE replies (question BLOB PRIMARY KEY, reply TEXT NOT NULL);
