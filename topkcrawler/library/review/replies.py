"""A language model's replies in the library."""

from topkcrawler.library.store import Library


class LibraryReplies:
    def __init__(self, library: Library) -> None:
        self._library = library

    def get(self, question: bytes) -> str | None:
        rows = list(self._library.select("SELECT reply FROM replies WHERE question = ?", (question,)))
        return str(rows[0][0]) if rows else None

    def put(self, question: bytes, reply: str) -> None:
        with self._library.writing() as connection:
            connection.execute("INSERT OR REPLACE INTO replies VALUES (?, ?)", (question, reply))

    def close(self) -> None:
        self._library.close()
