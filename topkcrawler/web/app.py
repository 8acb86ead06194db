"""Builds the web app."""

from pathlib import Path

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from scrapy.settings import BaseSettings
from werkzeug.exceptions import HTTPException, SecurityError

from topkcrawler.errors import TopKError
from topkcrawler.library.search.query_reader import QueryReader
from topkcrawler.tracking.report.html_report import set_up_jinja
from topkcrawler.web import protection, views
from topkcrawler.web.views.app_state import AppState, close_library

_LARGEST_UPLOAD = 500 * 1024 * 1024
_MOST_FILES = 10_000


def create_app(
    library: Path, aliases: Path | str | None, reader: QueryReader, settings: BaseSettings
) -> Flask:
    """The app for one library. Each request opens the files anew, so it shows a running crawl's lists."""
    app = Flask(__name__)
    set_up_jinja(app.jinja_env)
    app.extensions["topkcrawler"] = AppState(library, aliases, reader, settings)
    app.teardown_request(close_library)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_UPLOAD
    app.config["MAX_FORM_PARTS"] = _MOST_FILES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    protection.protect(app)
    app.register_blueprint(views.pages)
    app.register_blueprint(views.review_pages.blueprint)
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(TopKError, _failure)
    return app


def _refusal(error: HTTPException) -> ResponseReturnValue:
    # A request for another host's name gets no page: it could read one.
    if isinstance(error, SecurityError) and not _wants_json():
        return error
    return _problem(error.name, error.description or error.name, error.code or 500)


def _failure(error: TopKError) -> ResponseReturnValue:
    return _problem("That did not work", str(error), 503)


def _problem(heading: str, message: str, status: int) -> ResponseReturnValue:
    if _wants_json():
        return {"error": message}, status
    return render_template("error.html", heading=heading, message=message), status


def _wants_json() -> bool:
    accepted = request.accept_mimetypes.best_match(["text/html", "application/json", "application/jsonl"])
    is_asked = request.args.get("format", "").startswith("json") or (accepted or "").startswith(
        "application/"
    )
    return is_asked or protection.is_api_call()
