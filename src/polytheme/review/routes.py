"""The page's requests. They hold no logic on edits, and pass those to the project."""

from functools import partial
from inspect import signature
from typing import Any

from flask import Blueprint, Response, request, send_from_directory
from werkzeug.exceptions import BadRequest, NotFound

from polytheme.choices import MODEL_FILE
from polytheme.editing.correct import Check, Mention
from polytheme.errors import InputError
from polytheme.model.taught import BLIND, PICKED
from polytheme.model.tones import LABELS
from polytheme.output.folder import CODEBOOK, CODED, REPORT, WORKBOOK
from polytheme.project.decisions import Decisions
from polytheme.result.waves import new_themes
from polytheme.review import browsing
from polytheme.review.assistant import Assistant
from polytheme.review.desk import Desk
from polytheme.review.overview import Record, overview, step_record
from polytheme.review.view import SOURCE, View

_EDITS = ("rename", "merge", "drop", "group", "split", "add", "define", "undo", "redo", "undo_llm")
_FILES = (REPORT, WORKBOOK, CODED, CODEBOOK, MODEL_FILE)
_WAIT_SECONDS, _MOST_STEPS, _MOST_PROPOSALS = 3, 300, 8


def routes(desk: Desk, assistant: Assistant) -> Blueprint:
    """Return the routes of one project."""
    api = Blueprint("api", __name__)

    @api.get("/state")
    def state() -> Record:
        desk.wait(request.args.get("after", -1, int), _WAIT_SECONDS)
        return overview(desk, request.args.get("question", type=int))

    @api.post("/<int:id>/retry")
    def retry(id: int) -> Record:
        desk.retry(id)
        return {}

    @api.get("/<int:id>/answers")
    def answers(id: int) -> Record:
        view, asked, near = desk.view(id), request.args, None
        start, theme = max(asked.get("start", 0, int), 0), asked.get("theme", type=int)
        if query := asked.get("search", "").strip()[:200]:
            found, near = browsing.search(view, query)
        elif theme:
            found = browsing.theme_answers(view, theme, asked.get("tone", ""), "weakest" in asked)
        else:
            found = browsing.uncoded_answers(view)
        like = [] if near is None else browsing.page_of(view, near, 0, None, query)["items"]
        return browsing.page_of(view, found, start, theme, query) | {"near": like}

    @api.get("/<int:id>/proposals")
    def proposals(id: int) -> Record:
        themes = desk.run(None, partial(new_themes, desk.view(id).result))
        return {"themes": [*map(vars, themes[:_MOST_PROPOSALS])]}

    @api.get("/<int:id>/llm")
    def llm_plan(id: int) -> Record:
        plan = assistant.assignment(id).plan
        return {
            "announcement": plan.announcement,
            "writes": bool(plan.prompts),
            "codes": len(plan.answers),
        }

    @api.post("/<int:id>/llm")
    def llm_start(id: int) -> Record:
        assistant.start(id, _sent("announcement", str))
        return {}

    @api.get("/<int:id>/history")
    def history(id: int) -> Record:
        steps = desk.question(id).history
        return {"steps": [*map(step_record, steps[::-1][:_MOST_STEPS])], "total": len(steps)}

    @api.post("/<int:id>/edit/<name>")
    def edit(id: int, name: str) -> Record:
        if name not in _EDITS:
            raise NotFound
        step = desk.run(
            id, partial(_call, desk, id, name, _sent("numbering", str), _sent("with", dict))
        )
        return {"step": step_record(step), "state": overview(desk, id)}

    @api.post("/<int:id>/preview")
    def preview(id: int) -> Record:
        sent = _sent("numbering", str), _sent("with", dict)
        result = desk.run(None, partial(_call, desk, id, "preview_split", *sent))
        return {"parts": [vars(t) for t in result.themes if t.id not in desk.view(id).names]}

    @api.post("/<int:id>/next")
    def next_answer(id: int) -> Record:
        return _next(desk.view(id))

    @api.post("/<int:id>/check")
    def check(id: int) -> Record:
        view = desk.view(id)
        step = view.ledger.add_checks(_decisions(view), SOURCE, _sent("numbering", str))
        reply = _next(view) | {"step": step_record(step)}
        desk.watch(id)
        return reply

    @api.post("/export")
    def export() -> Record:
        desk.run(None, desk.project.export)
        questions = desk.questions().items()
        folders = [{"id": id, "name": its.name, "folder": str(its.folder)} for id, its in questions]
        return {"questions": folders}

    @api.get("/<int:id>/files/<name>")
    def file(id: int, name: str) -> Response:
        if name not in _FILES or not (folder := desk.question(id).folder):
            raise NotFound
        return send_from_directory(folder.resolve(), name, as_attachment=name != REPORT)

    return api


def _sent[T](name: str, kind: type[T], default: T | None = None) -> T:
    """Return a value of the request's JSON."""
    body = request.get_json()
    value = body.get(name, default) if isinstance(body, dict) else None
    if not isinstance(value, kind):
        raise BadRequest(f"{name} is missing, or is not of type {kind.__name__}.")
    return value


def _numbers(name: str) -> list[int]:
    items = _sent(name, list, [])
    if not all(type(item) is int for item in items):
        raise BadRequest(f"{name} holds something other than whole numbers.")
    return items


def _call(desk: Desk, id: int, name: str, numbering: str, arguments: dict[str, Any]) -> Any:
    question = desk.question(id)
    if name not in ("undo", "redo"):
        question.ledger.check_numbering(numbering)
    if name == "add":  # the page has only the start of a long answer, and sends its row
        rows, texts = arguments.pop("rows", []), desk.view(id).result.texts
        arguments["answers"] = [text for row, text in enumerate(texts) if row in rows]
    try:
        call = signature(method := getattr(question, name)).bind(**arguments)
    except TypeError as error:
        raise BadRequest(str(error)) from error
    return method(*call.args, **call.kwargs)


def _row(view: View, name: str) -> int:
    if not 0 <= (row := _sent(name, int)) < len(view.result.texts):
        raise InputError("There is no such answer any more. Reload the page.")
    return row


def _next(view: View) -> Record:
    """Return the answer that was picked, or else the next of a queue."""
    theme, picked = _sent("theme", int, 0) or None, _sent("picked", int, -1) >= 0
    theme = theme if theme in view.result.codeframe.ids else None
    row = _row(view, "picked") if picked else browsing.next_row(view, theme, _numbers("skipped"))
    blind = _sent("blind", bool, False) and not (theme or picked)
    return {"card": None if row is None else browsing.card(view, row, blind)}


def _decisions(view: View) -> Decisions:
    """Read a check. It speaks only of the themes that the page offered, as others may be new."""
    text, given, offered = (
        view.result.texts[_row(view, "row")],
        {*_numbers("given")},
        {*_numbers("offered")},
    )
    tones = [
        (id, label) for id in sorted(given) if (label := _sent("tones", dict, {}).get(str(id)))
    ]
    if not (given <= offered <= view.names.keys() and all(label in LABELS for _, label in tones)):
        raise InputError("Those themes or tones are not this question's. Reload the page.")
    if not offered:
        raise InputError("There are no themes to check. Add one first.")
    origin = BLIND if _sent("unseen", bool, False) else PICKED
    mentions = [Mention(text, *tone) for tone in tones if view.result.codeframe.coder.reads_tone]
    return Decisions((), [Check(text, sorted(given), sorted(offered - given), origin)], mentions)
