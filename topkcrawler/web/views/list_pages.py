"""The pages that find lists, and a list's own page."""

from collections.abc import Iterable

from flask import Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from topkcrawler.exporters.record_table import is_narrow, list_table
from topkcrawler.items import TopKList
from topkcrawler.library.list_changes import list_changes
from topkcrawler.library.search import overview
from topkcrawler.library.voting.fusion import appearances_in
from topkcrawler.web.views.app_state import answers, asked, library, state
from topkcrawler.web.views.blueprint import paged, pages
from topkcrawler.web.views.downloads import download, is_download, without_query

_LISTS_A_PAGE = 24
_TOPICS = 10
_CHOICES = 500


@pages.get("/")
def home() -> ResponseReturnValue:
    return render_template(
        "lists/home.html",
        path=state().library.absolute(),
        totals=library().totals(),
        gone=len(library().absences()),
        topics=overview.topics(library(), _TOPICS),
        records=list(library().records(overview.browse(library(), None, None)[: _LISTS_A_PAGE // 2])),
    )


@pages.get("/lists")
def all_lists() -> ResponseReturnValue:
    rows = overview.browse(
        library(), asked("site") or None, answers().query(asked("topic")), bool(asked("gone"))
    )
    if is_download():
        return _download(f"lists {asked('site')} {asked('topic')}", library().records(rows))
    page = paged(rows, _LISTS_A_PAGE)
    return render_template(
        "lists/all.html",
        page=page,
        records=list(library().records(page.rows)),
        gone=library().absences(),
        sites=overview.sites(library(), _CHOICES),
        topics=overview.topics(library(), _CHOICES),
    )


@pages.get("/search")
def search_page() -> ResponseReturnValue:
    if not asked("q"):
        return without_query(redirect(url_for(".home")))
    found = answers().search(asked("q"))
    if is_download():
        return _download(found.query.text, (hit.record for hit in found.page(None)))
    page = paged(range(found.total), _LISTS_A_PAGE)
    hits = found.page(_LISTS_A_PAGE, page.skipped)
    return render_template("lists/search.html", found=found, page=page, hits=hits)


@pages.get("/lists/<path:list_id>")
def list_page(list_id: str) -> ResponseReturnValue:
    history, aliases = library().history(list_id), answers().aliases
    absence = library().absences().get(list_id)
    number = request.args.get("version", len(history), type=int)
    if not 1 <= number <= len(history):
        abort(404, "The library has no such list.")
    record = history[number - 1].record
    if is_download():
        return _download(record.title, [record])
    changes = list_changes(history[:number], aliases, prices=True)
    return render_template(
        "lists/list.html",
        record=record,
        rows=list(zip(record.items, appearances_in(record), strict=True)),
        history=history,
        number=number,
        absence=absence,
        changes=changes,
    )


def _download(subject: str, found: Iterable[TopKList]) -> Response:
    records = list(found)
    return download(subject, records, lambda: list_table(records, is_narrow(state().settings)))
