-- The names that a user joined in the web app.
CREATE TABLE aliases (
    alias TEXT PRIMARY KEY,
    name TEXT NOT NULL
);
