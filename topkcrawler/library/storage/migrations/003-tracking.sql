-- The addresses that crawls started from, each with its spider's options as JSON, for `refresh --discover`.
CREATE TABLE seeds (url TEXT PRIMARY KEY, options TEXT NOT NULL);
-- The messages that the webhook has not accepted yet.
CREATE TABLE notifications (notification INTEGER PRIMARY KEY, body TEXT NOT NULL);
