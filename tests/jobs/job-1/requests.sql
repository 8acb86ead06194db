BEGIN TRANSACTION;
CREATE TABLE budgets (site TEXT PRIMARY KEY, spent INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "budgets" VALUES('example.com',2);
CREATE TABLE job (spider TEXT NOT NULL, state TEXT NOT NULL);
INSERT INTO "job" VALUES('seeds','{}');
CREATE TABLE refundable (site TEXT PRIMARY KEY, pages INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "refundable" VALUES('example.com',1);
CREATE TABLE requests (
    ticket INTEGER PRIMARY KEY,
    server TEXT NOT NULL,
    priority INTEGER NOT NULL,
    waiting INTEGER NOT NULL DEFAULT 1,
    payload TEXT NOT NULL
);
INSERT INTO "requests" VALUES(2,'example.com',3,0,'{"url":"https://example.com/best-laptops","callback":"parse","errback":"parse_failure","headers":{"$":"dict","value":[[{"$":"bytes","value":"UmVmZXJlcg=="},[{"$":"bytes","value":"aHR0cHM6Ly9leGFtcGxlLmNvbS8="}]]]},"meta":{"topk_site":"example.com","topk_depth":1,"download_slot":"example.com"},"priority":3}');
CREATE TABLE seen (fingerprint BLOB PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "seen" VALUES(X'171AFE4CAF5B4C369B01C8FC038A75ADFB7FE965');
INSERT INTO "seen" VALUES(X'F154645EA72119D47CE3BDF0153F1BF5CCA1E6DB');
CREATE INDEX best_first ON requests (server, priority DESC, ticket) WHERE waiting;
COMMIT;
PRAGMA user_version = 1;
