"""The pages on one brand: its mentions, gaps, trend, changes and report."""

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from topkcrawler.library.brands.find_gaps import Gap, gaps
from topkcrawler.library.brands.market import Market
from topkcrawler.library.brands.trend_points import trend, trend_table
from topkcrawler.library.brands.uncounted import uncounted
from topkcrawler.library.find_mentions import Mention
from topkcrawler.library.list_changes import Change, by_list
from topkcrawler.library.row_tables import row_table
from topkcrawler.library.search.suggestions import nearest_name
from topkcrawler.tracking.report.html_report import report_page
from topkcrawler.tracking.report.standing import Standing
from topkcrawler.tracking.report.workbook import report_workbook
from topkcrawler.web.views.app_state import answers, asked, asked_selection, asked_time
from topkcrawler.web.views.blueprint import paged, pages
from topkcrawler.web.views.downloads import attachment, download, is_download, without_query

_CARDS_A_PAGE = 24
_REPORTS = {"html": report_page, "xlsx": report_workbook}


@pages.get("/mentions")
def mentions_page() -> ResponseReturnValue:
    if not (name := asked("q")):
        return without_query(redirect(url_for(".home")))
    found = answers().mentions(name)
    meant = None if found else nearest_name(answers().library, name)
    if is_download():
        return download(f"mentions {name}", found, lambda: row_table(Mention, found))
    return render_template("brand/mentions.html", found=found, page=paged(found), meant=meant)


@pages.get("/gaps")
def gaps_page() -> ResponseReturnValue:
    if not asked("q"):
        return without_query(render_template("brand/gaps.html", market=None))
    found = gaps(market := _market())
    if is_download():
        return download(f"gaps {asked('q')}", found, lambda: row_table(Gap, found))
    page = paged(found)
    return render_template("brand/gaps.html", market=market, page=page, uncounted=uncounted(market))


@pages.get("/trend")
def trend_page() -> ResponseReturnValue:
    if not asked("q"):
        return without_query(render_template("brand/trend.html", market=None))
    points = trend(market := _market(), asked_time("since"))
    if is_download():
        return download(f"trend {asked('q')}", points, lambda: trend_table(points))
    return render_template("brand/trend.html", market=market, points=points)


@pages.get("/changes")
def changes_page() -> ResponseReturnValue:
    # A download has only the ranks unless it asks for more, as `changes` has.
    everything = request.args.get("all", int(not is_download()), type=int)
    found = answers().changes(asked("q"), asked_time("since"), bool(everything), bool(asked("last")))
    unknown = None if found else answers().unknown(asked("q"))
    if is_download():
        return download(f"changes {asked('q')}", found, lambda: row_table(Change, found))
    page = paged(by_list(found), _CARDS_A_PAGE)
    return render_template(
        "brand/changes.html", page=page, changes=len(found), everything=everything, unknown=unknown
    )


@pages.get("/report")
def report() -> ResponseReturnValue:
    if not (name := asked("q")):
        return without_query(render_template("report/page.html", market=None))
    market = _market()
    if not is_download():
        found = Standing(market, asked_time("since")) if market.lists else None
        return render_template("report/page.html", market=market, standing=found)
    if (suffix := asked("format")) not in _REPORTS:
        abort(400, f"The format must be one of {', '.join(_REPORTS)}.")
    return attachment(f"report {name}", suffix, _REPORTS[suffix](Standing(market, asked_time("since"))))


def _market() -> Market:
    return answers().market(asked("q"), asked_selection("topic"), request.args.getlist("rival"))
