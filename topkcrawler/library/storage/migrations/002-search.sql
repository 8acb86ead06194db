DROP TABLE titles;
CREATE VIRTUAL TABLE titles USING fts5(concept, title, place, years, forms, tokenize = "ascii tokenchars '+#'");
-- The words that a misspelled query may have meant.
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(contents, col);
