BEGIN TRANSACTION;
CREATE TABLE budgets (site TEXT PRIMARY KEY, spent INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE job (spider TEXT NOT NULL, state TEXT NOT NULL);
INSERT INTO "job" VALUES('seeds','{}');
CREATE TABLE refundable (site TEXT PRIMARY KEY, pages INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE requests (
    ticket INTEGER PRIMARY KEY,
    server TEXT NOT NULL,
    priority INTEGER NOT NULL,
    waiting INTEGER NOT NULL DEFAULT 1,
    payload TEXT NOT NULL
);
INSERT INTO "requests" VALUES(1,'saved pages',100,0,'{"url":"file:///?batch=b6f9d6e77be58572688b4db7a26402b1","callback":"parse_batch","meta":{"topk_saved":true,"topk_batch":[{"$":"tuple","value":["/data/pages/a.html",1,1]}],"download_slot":"saved pages","is_start_request":true},"priority":100}');
CREATE TABLE seen (fingerprint BLOB PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "seen" VALUES(X'0CE95A10042782CF3452179BEF7FEC8B7EEC9A72');
CREATE INDEX best_first ON requests (server, priority DESC, ticket) WHERE waiting;
COMMIT;
PRAGMA user_version = 1;
