"""The pages that start a crawl and wait for it: adding lists, a web search, and a check of the lists."""

import re
from collections import deque
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from topkcrawler.errors import TopKError
from topkcrawler.library.row_tables import row_table
from topkcrawler.library.search import overview
from topkcrawler.tracking.adding import Addition
from topkcrawler.tracking.background import Job
from topkcrawler.tracking.list_check import Checked, tally
from topkcrawler.tracking.refresh_spider import Progress, refresh
from topkcrawler.tracking.web_search import extract_results, judge_results
from topkcrawler.web.views.app_state import library, state
from topkcrawler.web.views.blueprint import paged, pages
from topkcrawler.web.views.downloads import download, is_download

_TOPICS_OFFERED = 4
_NOT_IN_A_NAME = re.compile(r"^\.|[^\w.() -]")
_LONGEST_NAME = 60


@pages.get("/add")
def add_page() -> ResponseReturnValue:
    return render_template("crawls/add.html")


@pages.post("/add")
def start_adding() -> ResponseReturnValue:
    app, addresses = state(), request.form.get("addresses", "").strip()
    addition = Addition(addresses, _saved_uploads(), "sample" in request.form, "follow" in request.form)
    if not (addresses or addition.uploads or addition.takes_sample):
        return render_template("crawls/add.html", problem="Paste an address, or choose a file."), 400
    key = app.jobs.start("add", "", partial(addition.run, app.library, app.settings), addition)
    return redirect(url_for(".added_page", key=key), 303)


@pages.get("/add/<key>")
def added_page(key: str) -> ResponseReturnValue:
    job = _job("add", key)
    if not job.future.done():
        return _waiting_for(job, "crawls/added.html", is_done=False)
    topics = overview.topics(library(), _TOPICS_OFFERED)
    return _waiting_for(job, "crawls/added.html", page=paged(job.details.pages), topics=topics)


def _saved_uploads() -> TemporaryDirectory[str] | None:
    if not (files := [file for file in request.files.getlist("files") if file.filename]):
        return None
    folder = TemporaryDirectory(prefix="topkcrawler-")
    for number, file in enumerate(files):
        name = _NOT_IN_A_NAME.sub("_", (file.filename or "")[-_LONGEST_NAME:])
        path = Path(folder.name, f"{number:06}", name)
        path.parent.mkdir()
        file.save(path)
    return folder


@pages.post("/web")
def start_web_search() -> ResponseReturnValue:
    if not (text := request.form.get("q", "").strip()):
        abort(400, "Give some words to search for.")
    app = state()
    verdicts = judge_results(text, app.reader, app.settings)
    key = app.jobs.start("web", text, partial(extract_results, verdicts, app.library, app.settings), verdicts)
    return redirect(url_for(".web_page", key=key), 303)


@pages.get("/web/<key>")
def web_page(key: str) -> ResponseReturnValue:
    return _waiting_for(_job("web", key), "crawls/web.html")


@pages.post("/refresh")
def start_refresh() -> ResponseReturnValue:
    app, text = state(), request.form.get("q", "").strip()
    steps = deque([Progress()], maxlen=1)
    work = partial(refresh, app.library, text, app.settings, "discover" in request.form, steps.append)
    return redirect(url_for(".refresh_page", key=app.jobs.start("refresh", text, work, steps)), 303)


@pages.get("/refresh/<key>")
def refresh_page(key: str) -> ResponseReturnValue:
    job = _job("refresh", key)
    if not job.future.done() or job.future.exception():
        return _waiting_for(job, "crawls/refresh.html")
    found, failure, errors = job.future.result()
    if is_download():
        return download(f"refresh {job.query}", found, lambda: row_table(Checked, found))
    return render_template(
        "crawls/refresh.html",
        q=job.query,
        page=paged(found),
        tally=tally(found),
        problems=[failure, *errors] if failure else errors,
    )


def _job(kind: str, key: str) -> Job:
    return state().jobs.get(kind, key) or abort(
        404, "The results of this crawl have expired. Its lists are in the library."
    )


def _waiting_for(job: Job, template: str, is_done: bool = True, **context: object) -> ResponseReturnValue:
    """With `is_done` false, the job shows as running though it has ended since the caller looked."""
    running = not (is_done and job.future.done())
    error = None if running else job.future.exception()
    if error and not isinstance(error, TopKError):
        raise error
    found = None if running or error else job.future.result()
    page = render_template(
        template, q=job.query, job=job, running=running, error=error, found=found, **context
    )
    return page, {"Refresh": "2"} if running else {}
