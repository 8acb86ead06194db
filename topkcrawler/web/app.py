"""Builds the web app."""

from pathlib import Path

from flask import Flask, render_template
from scrapy.settings import BaseSettings
from werkzeug.exceptions import HTTPException, SecurityError

from topkcrawler.errors import TopKError
from topkcrawler.library import display
from topkcrawler.library.query import QueryReader
from topkcrawler.tracking.report.line_chart import line_chart
from topkcrawler.web import protection, views
from topkcrawler.web.review import add_review
from topkcrawler.web.views.sources import Sources


def create_app(library: Path, aliases: Path | None, reader: QueryReader, settings: BaseSettings) -> Flask:
    """The app for one library. Each request opens the files anew, so it shows a running crawl's lists."""
    app = Flask(__name__)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(display.FILTERS)
    app.jinja_env.globals["line_chart"] = line_chart
    app.extensions["topkcrawler"] = Sources(library, aliases, reader, settings)
    protection.protect(app)
    app.register_blueprint(views.pages)
    add_review(app, settings)
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(TopKError, _failure)
    return app


def _refusal(error: HTTPException) -> HTTPException | tuple[str, int]:
    # A request for another host's name gets no page: it could read one.
    if isinstance(error, SecurityError):
        return error
    return render_template("error.html", heading=error.name, message=error.description), error.code or 500


def _failure(error: TopKError) -> tuple[str, int]:
    return render_template("error.html", heading="That did not work", message=str(error)), 503
