BEGIN TRANSACTION;
CREATE TABLE pages (
    url TEXT NOT NULL UNIQUE, outcome TEXT NOT NULL, reason TEXT NOT NULL, status INTEGER, title TEXT,
    confidence REAL, weight INTEGER NOT NULL
);
INSERT INTO "pages" VALUES('file:///data/pages/about.txt','skipped','It is no saved page or archive.',NULL,NULL,NULL,0);
COMMIT;
PRAGMA user_version = 1;
