BEGIN TRANSACTION;
CREATE TABLE budgets (site TEXT PRIMARY KEY, spent INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "budgets" VALUES('lists.example',1);
CREATE TABLE job (spider TEXT NOT NULL, state TEXT NOT NULL);
INSERT INTO "job" VALUES('seeds','{}');
CREATE TABLE refundable (site TEXT PRIMARY KEY, pages INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "refundable" VALUES('lists.example',1);
CREATE TABLE requests (
    ticket INTEGER PRIMARY KEY,
    server TEXT NOT NULL,
    priority INTEGER NOT NULL,
    waiting INTEGER NOT NULL DEFAULT 1,
    payload TEXT NOT NULL
);
INSERT INTO "requests" VALUES(2,'lists.example',50,0,'{"url":"http://lists.example/sitemap.xml","callback":"parse","errback":"parse_failure","headers":{"$":"dict","value":[[{"$":"bytes","value":"UmVmZXJlcg=="},[{"$":"bytes","value":"aHR0cDovL2xpc3RzLmV4YW1wbGUv"}]]]},"meta":{"topk_sitemap":"lists.example","topk_nesting":1,"topk_depth":1,"download_maxsize":52428800,"topk_seed_host":"lists.example","download_slot":"lists.example","topk_guessed":true,"depth":1},"dont_filter":true,"priority":50}');
INSERT INTO "requests" VALUES(3,'lists.example',80,0,'{"url":"http://lists.example/best-laptops/0","callback":"parse","errback":"parse_failure","headers":{"$":"dict","value":[[{"$":"bytes","value":"UmVmZXJlcg=="},[{"$":"bytes","value":"aHR0cDovL2xpc3RzLmV4YW1wbGUv"}]]]},"meta":{"topk_site":"lists.example","topk_depth":1,"topk_seed_host":"lists.example","download_slot":"lists.example","depth":1},"priority":80}');
CREATE TABLE seen (fingerprint BLOB PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "seen" VALUES(X'DE843466F9EBE6F07C07F1D24FD7097808EF71C4');
INSERT INTO "seen" VALUES(X'F08FE7147DD5A0A2FB17C9A337EFC352C198B9E4');
CREATE INDEX best_first ON requests (server, priority DESC, ticket) WHERE waiting;
COMMIT;
PRAGMA user_version = 1;
