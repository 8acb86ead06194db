"""The review queue, and the screen on which a person decides a page."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

from flask import Blueprint, Flask, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from scrapy.settings import BaseSettings

from topkcrawler.crawl.shared import extractor_from
from topkcrawler.errors import TopKError
from topkcrawler.library.review.cases import Case, open_case
from topkcrawler.library.review.decisions import (
    last_decision,
    recent_decisions,
    store_decision,
    undo_decision,
)
from topkcrawler.library.review.folding import Run, fold
from topkcrawler.library.review.queue import QUEUES, queue_length, queued
from topkcrawler.library.store import Library
from topkcrawler.page.text import visible_text
from topkcrawler.web.views.sources import open_library

_PAGES_LISTED = 50
_DECISIONS_LISTED = 10
_FEWEST_ITEMS = 2
_LONGEST_NAME = 200
_LARGEST_NUMBER = 2**62

blueprint = Blueprint("review", __name__, url_prefix="/review")

# An Extractor serves one thread at a time.
_extracting = threading.Lock()


def add_review(app: Flask, settings: BaseSettings) -> None:
    """The models are loaded for the first page that is reviewed."""
    app.extensions["topkcrawler.extractor"] = cache(partial(extractor_from, settings))
    app.register_blueprint(blueprint)


@blueprint.app_template_global()
def pages_to_review() -> int:
    """For every page's top bar, and so also for the page that reports a library which cannot be read."""
    with suppress(TopKError), open_library() as library:
        return queue_length(library)
    return 0


@blueprint.get("")
def queue() -> ResponseReturnValue:
    name = _queue() or "doubtful"
    with open_library() as library:
        pages = queued(library, name, _PAGES_LISTED + 1, request.args.get("after"))
        return render_template(
            "review/queue.html",
            queue=name,
            pages=pages[:_PAGES_LISTED],
            more=len(pages) > _PAGES_LISTED,
            lengths={each: queue_length(library, each) for each in QUEUES},
            decisions=recent_decisions(library, _DECISIONS_LISTED),
            done=last_decision(library, _number("done")),
        )


@blueprint.get("/page/<path:page_id>")
def screen(page_id: str) -> ResponseReturnValue:
    with _opened(page_id) as (library, case):
        choice, whole = _choice(case), "whole" in request.args
        ticked, name = set(case.choices[choice].numbers), _queue()
        lines = case.lines(whole)
        return render_template(
            "review/screen.html",
            case=case,
            choice=choice,
            whole=whole,
            lines={line.number: line for line in lines},
            runs=[Run(lines)] if whole else fold(lines, ticked),
            ticked=ticked,
            names=case.found_names(sorted(ticked)) | case.edited_names,
            longest_name=_LONGEST_NAME,
            queue=name,
            left=name and queue_length(library, name),
            following=name and _following(library, name, page_id),
            has_list=library.get(page_id) is not None,
            done=last_decision(library, _number("done")),
        )


@blueprint.post("/page/<path:page_id>")
def decide(page_id: str) -> ResponseReturnValue:
    with _opened(page_id) as (library, case):
        if request.form.get("stamp") != case.stamp:
            abort(409, "The page has been crawled again since it was shown. Go back and reload it.")
        numbers = [] if request.form.get("verdict") == "none" else _ticked(case)
        ruling = case.rule(numbers, _edited_names(case, numbers))
        number = store_decision(library, page_id, case.title, ruling)
        if not (name := _queue()):
            return redirect(url_for(".screen", page_id=page_id, done=number), 303)
        return redirect(_following(library, name, page_id, done=number), 303)


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    with open_library() as library:
        if (page_id := undo_decision(library, _number("decision"))) is None:
            abort(409, "That decision has been undone already, or a later one has replaced it.")
    return redirect(url_for(".screen", page_id=page_id, queue=_queue()), 303)


@contextmanager
def _opened(page_id: str) -> Iterator[tuple[Library, Case]]:
    with open_library() as library, _extracting:
        if (case := open_case(library, page_id, current_app.extensions["topkcrawler.extractor"])) is None:
            abort(404, "The library has no such page.")
        yield library, case


def _queue() -> str | None:
    """The queue that the person is working through, if any."""
    name = request.values.get("queue")
    return name if name in QUEUES else None


def _number(name: str) -> int:
    return min(max(request.values.get(name, 0, type=int), 0), _LARGEST_NUMBER)


def _choice(case: Case) -> int:
    return min(_number("choice"), len(case.choices) - 1)


def _following(library: Library, name: str, page_id: str, **more: Any) -> str:
    """The address of the queue's next page. After the last come those that were skipped, then the queue."""
    pages = queued(library, name, 1, after=page_id) or queued(library, name, 1)
    if pages and pages[0].id != page_id:
        return url_for(".screen", page_id=pages[0].id, queue=name, **more)
    return url_for(".queue", queue=name, **more)


def _ticked(case: Case) -> list[int]:
    known = {str(line.number): line.number for line in case.lines(whole=True)}
    ticked = set(request.form.getlist("line"))
    if not ticked <= known.keys():
        abort(400, "The page has no such line.")
    if len(ticked) < _FEWEST_ITEMS:
        abort(400, "A list has at least two items. Go back and tick their lines, or choose “No list”.")
    return sorted(known[number] for number in ticked)


def _edited_names(case: Case, numbers: list[int]) -> dict[int, str]:
    """A name that is left as it was found is no edit, so it follows the page."""
    found = case.found_names(case.choices[_choice(case)].numbers)
    names = {number: visible_text(request.form.get(f"name-{number}", "")) for number in numbers}
    edited = {number: name for number, name in names.items() if name and name != found.get(number)}
    if any(len(name) > _LONGEST_NAME for name in edited.values()):
        abort(400, f"A name has at most {_LONGEST_NAME} characters. Go back and shorten it.")
    return edited
