"""The app's pages. Only a POST fetches or stores anything."""

from itertools import groupby
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from topkcrawler.exporters import list_table
from topkcrawler.library import overview
from topkcrawler.library.changes import Change, changes, list_changes
from topkcrawler.library.mentions import mentions
from topkcrawler.library.merge import Appearance, appearances_in, merge
from topkcrawler.library.search import search
from topkcrawler.library.voting.matrix import FILE_SOURCES, matrix, row_table
from topkcrawler.web.downloads import download, is_download
from topkcrawler.web.sources import asked_query, open_library, read_aliases, sources

_LISTS_A_PAGE = 24
_LAST_PAGE = 100_000
_TOPICS = 10
_HEAT_MAP_ROWS = 100
_HEAT_MAP_SOURCES = 24
_ROWS_SHOWN = 500

pages = Blueprint("pages", __name__)


@pages.app_context_processor
def _for_every_page() -> dict[str, Any]:
    return {"q": request.args.get("q", "").strip(), "web_is_set_up": sources().web.is_set_up}


@pages.get("/")
def home() -> ResponseReturnValue:
    with open_library() as library:
        return render_template(
            "home.html",
            path=sources().library,
            totals=library.totals(),
            topics=overview.topics(library, _TOPICS),
            records=overview.latest(library, _LISTS_A_PAGE // 2),
        )


@pages.get("/search")
def search_page() -> ResponseReturnValue:
    if not (query := asked_query()):
        return redirect(url_for(".home"))
    page = min(max(request.args.get("page", 1, type=int), 1), _LAST_PAGE)
    with open_library() as library:
        if is_download():
            records = search(library, query)
            return download(query.text, records, lambda: list_table(records))
        # One more than a page tells whether there is a next.
        records = search(library, query, _LISTS_A_PAGE + 1, skip=(page - 1) * _LISTS_A_PAGE)
    more = len(records) > _LISTS_A_PAGE
    return render_template("search.html", query=query, records=records[:_LISTS_A_PAGE], page=page, more=more)


@pages.get("/lists/<path:list_id>")
def list_page(list_id: str) -> ResponseReturnValue:
    with open_library() as library:
        history = library.history(list_id)
    number = request.args.get("version", len(history), type=int)
    if not 1 <= number <= len(history):
        abort(404, "The library has no such list.")
    record = history[number - 1].record
    if is_download():
        return download(record.title, [record], lambda: list_table([record]))
    return render_template(
        "list.html",
        record=record,
        rows=list(zip(record.items, appearances_in(record), strict=True)),
        history=history,
        number=number,
        changes=list_changes(history[:number], read_aliases()),
    )


@pages.get("/merge")
def merge_page() -> ResponseReturnValue:
    if not (query := asked_query()):
        return redirect(url_for(".home"))
    with open_library() as library:
        merged = merge(library, query, read_aliases())
    if is_download():
        whole = matrix(merged, None, FILE_SOURCES)
        return download(f"merged {query.text}", merged.rows, lambda: (whole.header(), whole.values()))
    table = matrix(merged, _HEAT_MAP_ROWS, _HEAT_MAP_SOURCES)
    return render_template("merge.html", query=query, merged=merged, table=table)


@pages.get("/mentions")
def mentions_page() -> ResponseReturnValue:
    if not (name := request.args.get("q", "").strip()):
        return redirect(url_for(".home"))
    with open_library() as library:
        found = mentions(library, name, read_aliases())
    if is_download():
        return download(f"mentions {name}", found, lambda: row_table(Appearance, found))
    return render_template("mentions.html", found=found, shown=found[:_ROWS_SHOWN])


@pages.get("/changes")
def changes_page() -> ResponseReturnValue:
    query = asked_query()
    with open_library() as library:
        found = list(changes(library, query, read_aliases()))
    if is_download():
        return download(f"changes {query.text if query else ''}", found, lambda: row_table(Change, found))
    groups = [list(group) for _, group in groupby(found[:_ROWS_SHOWN], key=lambda change: change.id)]
    return render_template("changes.html", groups=groups, cut=len(found) > _ROWS_SHOWN)


@pages.post("/web")
def start_web_search() -> ResponseReturnValue:
    if not (text := request.form.get("q", "").strip()):
        abort(400, "Give some words to search for.")
    return redirect(url_for(".web_page", key=sources().web.start(text)), 303)


@pages.get("/web/<key>")
def web_page(key: str) -> ResponseReturnValue:
    if not (job := sources().web.get(key)):
        abort(404, "This web search is forgotten. Its lists are in the library.")
    running = not job.crawl.done()
    error = None if running else job.crawl.exception()
    found = None if running or error else job.crawl.result()
    page = render_template("web.html", q=job.query, job=job, running=running, error=error, found=found)
    return page, {"Refresh": "2"} if running else {}
