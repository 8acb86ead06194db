"""A page's data as a file."""

import io
from collections.abc import Callable, Sequence

import msgspec
from flask import Response, abort, request, send_file
from flask.typing import ResponseReturnValue

from topkcrawler.exporters import write_table
from topkcrawler.library.names.terms import folded
from topkcrawler.library.row_tables import Table
from topkcrawler.page.text import words

_MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
    "json": "application/json",
    "html": "text/html",
}
_TABLES = ("csv", "xlsx", "jsonl", "json")
_LONGEST_NAME = 60


def is_download() -> bool:
    return "format" in request.args


def without_query(answer: ResponseReturnValue) -> ResponseReturnValue:
    """The answer to a request without a question, unless that is for a download."""
    return abort(400, "Say what to download: give q.") if is_download() else answer


def download(subject: str, rows: Sequence[object], table: Callable[[], Table]) -> Response:
    """The rows as JSON or JSON Lines, or their table as CSV or XLSX, as the request's `format` says."""
    suffix = request.args["format"]
    if suffix not in _TABLES:
        abort(400, f"The format must be one of {', '.join(_TABLES)}.")
    if suffix == "jsonl":
        return attachment(subject, suffix, msgspec.json.Encoder().encode_lines(rows))
    if suffix == "json":
        return attachment(subject, suffix, msgspec.json.encode(rows))
    file = io.BytesIO()
    write_table(file, "csv" if suffix == "csv" else "xlsx", *table())
    return attachment(subject, suffix, file.getvalue())


def attachment(subject: str, suffix: str, content: bytes) -> Response:
    name = "-".join(word for word in words(folded(subject)) if word.isascii())[:_LONGEST_NAME] or "lists"
    file = io.BytesIO(content)
    return send_file(file, _MEDIA_TYPES[suffix], as_attachment=True, download_name=f"{name}.{suffix}")
