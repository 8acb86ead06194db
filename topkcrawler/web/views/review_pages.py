"""The review queue, and the screen on which a person decides a page."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from topkcrawler.errors import TopKError
from topkcrawler.library.review.cases import Case, Run, Ticks, fold
from topkcrawler.library.review.decisions import (
    DecisionResult,
    StoredDecision,
    last_decision,
    recent_decisions,
)
from topkcrawler.library.review.learning import settled_by
from topkcrawler.library.review.queue import QUEUES, QueuedPage, queue_length, queued
from topkcrawler.page.text import visible_text
from topkcrawler.web.protection import ExpiredForm
from topkcrawler.web.views.app_state import library, state

_PAGES_LISTED = 50
_DECISIONS_LISTED = 10
_FEWEST_ITEMS = 2
_LONGEST_NAME = 200
_LARGEST_NUMBER = 2**62

blueprint = Blueprint("review", __name__, url_prefix="/review")


@blueprint.app_template_global()
def pages_to_review() -> int:
    """For every page's top bar, and so also for the page that reports a library which cannot be read."""
    with suppress(TopKError):
        return queue_length(library())
    return 0


@blueprint.app_template_global()
def pages_settled_by(decision: StoredDecision) -> list[QueuedPage]:
    return settled_by(library(), decision.number)


@blueprint.app_template_global()
def pages_being_settled() -> int:
    return len(state().reviewer.backlog)


@blueprint.app_template_global()
def pages_reopened() -> int:
    return len(state().reviewer.reopened)


@blueprint.get("")
def queue() -> ResponseReturnValue:
    name = _queue() or "doubtful"
    pages = queued(library(), name, _PAGES_LISTED + 1, request.args.get("after"))
    return render_template(
        "review/queue.html",
        queue=name,
        pages=pages[:_PAGES_LISTED],
        more=len(pages) > _PAGES_LISTED,
        lengths={each: queue_length(library(), each) for each in QUEUES},
        decisions=recent_decisions(library(), _DECISIONS_LISTED),
        done=last_decision(library(), _number("done")),
    )


@blueprint.get("/page/<path:page_id>")
def screen(page_id: str) -> ResponseReturnValue:
    with _opened(page_id) as case:
        return _screen(case, _offered(case))


@blueprint.post("/page/<path:page_id>")
def decide(page_id: str) -> ResponseReturnValue:
    """Whatever keeps the form from being saved, the screen comes back with its ticks and names."""
    with _opened(page_id) as case:
        if request.form.get("stamp") != case.stamp:
            problem = "Nothing was saved: the page was crawled again and has changed. This is the new copy."
            return _screen(case, _offered(case), problem), 409
        ticks, verdict = _submitted(case), request.form.get("verdict")
        if verdict == "whole":
            return _screen(case, ticks)
        result = case.decide(ticks._replace(numbers=[]) if verdict == "none" else ticks)
        if verdict != "none" and (problem := _problem(result)):
            return _screen(case, ticks, problem), 400
        if case.decision and case.decision.number != _number("last"):
            # A form that is sent twice has nothing new to save.
            if case.decision.saved != result.saved:
                problem = "Nothing was saved: this page was decided elsewhere since you opened it. "
                return _screen(case, ticks, problem + "Save again to replace that decision."), 409
            number = case.decision.number
        else:
            number = state().reviewer.decide(library(), case, result)
            state().settle_in_background()
        if not (name := _queue()):
            return redirect(url_for(".screen", page_id=page_id, done=number), 303)
        return redirect(_following(name, page_id, done=number), 303)


@blueprint.post("/preview/<path:page_id>")
def preview(page_id: str) -> ResponseReturnValue:
    """The rank and the name that each ticked line would get."""
    with _opened(page_id) as case:
        if request.form.get("stamp") != case.stamp:
            abort(409)
        items = case.items(_submitted(case))
    return {str(number): {"rank": item.rank, "name": item.name} for number, item in items.items()}


@blueprint.errorhandler(ExpiredForm)
def resubmit(error: ExpiredForm) -> ResponseReturnValue:
    if request.endpoint != "review.decide" or not request.view_args:
        return render_template("error.html", heading=error.name, message=error.description), 403
    with _opened(request.view_args["page_id"]) as case:
        ticks = _submitted(case) if request.form.get("stamp") == case.stamp else _offered(case)
        problem = "Nothing was saved yet, since the server was restarted. Check your ticks, and save again."
        return _screen(case, ticks, problem), 403


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    with state().reviewing() as reviewer:
        if (page_id := reviewer.undo(library(), _number("decision"))) is None:
            abort(409, "That decision has been undone already, or a later one has replaced it.")
    state().settle_in_background()
    return redirect(url_for(".screen", page_id=page_id, queue=_queue()), 303)


@contextmanager
def _opened(page_id: str) -> Iterator[Case]:
    with state().reviewing() as reviewer:
        if (case := reviewer.open(library(), page_id)) is None:
            abort(404, "The library has no such page.")
        yield case


def _screen(case: Case, ticks: Ticks, problem: str | None = None) -> str:
    name, items = _queue(), case.items(ticks)
    lines = case.lines(whole=True)
    if not (is_whole := "whole" in request.values or request.form.get("verdict") == "whole"):
        wanted = {*items, *(line.number for line in case.lines())}
        lines = [line for line in lines if line.number in wanted]
    return render_template(
        "review/screen.html",
        case=case,
        ticks=ticks,
        is_whole=is_whole,
        problem=problem,
        items=items,
        lines={line.number: line for line in lines},
        runs=[Run(lines)] if is_whole else fold(lines, items),
        longest_name=_LONGEST_NAME,
        queue=name,
        left=name and queue_length(library(), name),
        following=name and _following(name, case.id),
        has_list=library().get(case.id) is not None,
        done=last_decision(library(), _number("done")),
    )


def _queue() -> str | None:
    """The queue that the person is working through, if any."""
    name = request.values.get("queue")
    return name if name in QUEUES else None


def _number(name: str) -> int:
    return min(max(request.values.get(name, 0, type=int), 0), _LARGEST_NUMBER)


def _choice(case: Case) -> int:
    return min(_number("choice"), len(case.choices) - 1)


def _following(name: str, page_id: str, **more: Any) -> str:
    """The address of the queue's next page. After the last come those that were skipped, then the queue."""
    pages = queued(library(), name, 1, after=page_id) or queued(library(), name, 1)
    if pages and pages[0].id != page_id:
        return url_for(".screen", page_id=pages[0].id, queue=name, **more)
    return url_for(".queue", queue=name, **more)


def _offered(case: Case) -> Ticks:
    choice = case.choices[place := _choice(case)]
    return Ticks(choice.numbers, case.edited_names, place, choice.is_reversed)


def _submitted(case: Case) -> Ticks:
    known = {str(line.number): line.number for line in case.lines(whole=True)}
    ticked = set(request.form.getlist("line"))
    if not ticked <= known.keys():
        abort(400, "The page has no such line.")
    names = {number: visible_text(request.form.get(f"name-{number}", "")) for number in known.values()}
    names = {number: name for number, name in names.items() if name}
    return Ticks(sorted(known[number] for number in ticked), names, _choice(case), "reversed" in request.form)


def _problem(result: DecisionResult) -> str:
    """Why a list cannot be saved, if it cannot."""
    if len(result.saved.items) < _FEWEST_ITEMS:
        return "A list has at least two items. Tick their lines, or choose “No list”."
    if any(len(item.edited_name or "") > _LONGEST_NAME for item in result.saved.items):
        return f"A name has at most {_LONGEST_NAME} characters. Shorten it."
    return ""
