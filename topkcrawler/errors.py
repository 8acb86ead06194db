"""The package's own errors. Each message names the cause and stands on one line."""


class TopKError(Exception):
    """Something that the user can mend. Commands print it without a traceback."""


class InputError(TopKError, ValueError):
    """A file, setting or argument cannot be used."""


class LimitError(TopKError, ValueError):
    """A page is past one of the limits in docs/crawling.md."""

    def __init__(self, limit: str, message: str) -> None:
        super().__init__(limit, message)
        self.limit = limit
        """Which one: ``size``, ``depth`` or ``items``."""

    def __str__(self) -> str:
        return str(self.args[1])


class UnreadablePageError(TopKError, ValueError):
    """The bytes are no web page: they are empty or binary."""
