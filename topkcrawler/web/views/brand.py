"""The pages on one brand: its mentions, gaps, changes and report."""

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from topkcrawler.errors import InputError
from topkcrawler.library.changes import Change, changes
from topkcrawler.library.display import by_list
from topkcrawler.library.gaps import Gap, gaps
from topkcrawler.library.mentions import Mention, mentions
from topkcrawler.library.records import timestamp
from topkcrawler.library.results import nearest_name
from topkcrawler.library.tables import row_table
from topkcrawler.tracking.report.page import report_page
from topkcrawler.tracking.report.standing import standing
from topkcrawler.tracking.report.workbook import report_workbook
from topkcrawler.web.views.blueprint import paged, pages
from topkcrawler.web.views.downloads import attachment, download, is_download
from topkcrawler.web.views.sources import asked, asked_query, asked_selection, open_library, read_aliases

_ROWS_A_PAGE = 100
_CARDS_A_PAGE = 24
_REPORTS = {"html": report_page, "xlsx": report_workbook}


@pages.get("/mentions")
def mentions_page() -> ResponseReturnValue:
    if not (name := asked("q")):
        return redirect(url_for(".home"))
    with open_library() as library:
        found = mentions(library, name, read_aliases(library), longer_names=True)
        meant = None if found else nearest_name(library, name)
    if is_download():
        return download(f"mentions {name}", found, lambda: row_table(Mention, found))
    return render_template("brand/mentions.html", found=found, page=paged(found, _ROWS_A_PAGE), meant=meant)


@pages.get("/gaps")
def gaps_page() -> ResponseReturnValue:
    if not (name := asked("q")):
        return render_template("brand/gaps.html", found=None)
    with open_library() as library:
        found = gaps(library, name, asked_selection("topic"), read_aliases(library), _rivals())
        meant = None if found.listed_in else nearest_name(library, name)
    if is_download():
        return download(f"gaps {name}", found.rows, lambda: row_table(Gap, found.rows))
    return render_template("brand/gaps.html", found=found, page=paged(found.rows, _ROWS_A_PAGE), meant=meant)


@pages.get("/changes")
def changes_page() -> ResponseReturnValue:
    # A download has only the ranks unless it asks for more, as `changes` has.
    everything = request.args.get("all", int(not is_download()), type=int)
    last = bool(asked("last"))
    with open_library() as library:
        found = changes(library, asked_query(), read_aliases(library), _since(), bool(everything), last)
    if is_download():
        return download(f"changes {asked('q')}", found, lambda: row_table(Change, found))
    page = paged(by_list(found), _CARDS_A_PAGE)
    return render_template("brand/changes.html", page=page, changes=len(found), everything=everything)


@pages.get("/report")
def report() -> ResponseReturnValue:
    if not (name := asked("q")):
        return render_template("report/page.html", standing=None)
    with open_library() as library:
        selection, aliases = asked_selection("topic"), read_aliases(library)
        try:
            found = standing(library, name, selection, aliases, _rivals(), _since())
        except InputError as error:
            return render_template("report/page.html", standing=None, problem=str(error))
    if not is_download():
        return render_template("report/page.html", standing=found)
    if (suffix := asked("format")) not in _REPORTS:
        abort(400, f"The format must be one of {', '.join(_REPORTS)}.")
    return attachment(f"report {name}", suffix, _REPORTS[suffix](found))


def _rivals() -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, request.args.getlist("rival")))))


def _since() -> str | None:
    try:
        return timestamp(asked("since")) if asked("since") else None
    except (ValueError, OverflowError):
        abort(400, "The date must have the form 2026-01-31.")
