"""Run `review`."""

import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from polytheme.cli.console import at_terminal, notice, show
from polytheme.cli.options import LLM, take
from polytheme.errors import InputError
from polytheme.project.opened import Project
from polytheme.project.shelf import is_results
from polytheme.review.server import Server


def run_review(
    inputs: Sequence[Path],
    port: int,
    no_browser: bool,
    out: Path | None,
    encoder: str | None,
    **reading: Any,
) -> None:
    """Serve a results folder, or that of a run on an input, and write its files at the end."""
    first, llm = inputs[0], take(reading, *LLM)
    is_input = len(inputs) > 1 or not is_results(first)
    if not is_input and (out or any(reading.values())):
        raise InputError(f"{first} holds results. --out, --text and --sheet are for an input.")
    folder = (
        (out or Path(f"{first.resolve().stem.strip('-') or 'stdin'}-results"))
        if is_input
        else first
    )
    server = Server(folder, port, encoder, **llm)  # before the work, in case its port is taken
    with at_terminal() as progress:
        project = Project(folder, encoder=encoder, progress=progress, notice=progress.notice)
        if not (project.find_themes(inputs, **reading) if is_input else project.questions):
            raise InputError(f"{folder} has no results yet. Name an input.")
        progress.close()
        notice(f"Your work is saved in {folder} as you go. Press Ctrl-C to stop. The page is at")
        show(server.address)
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(
                target=webbrowser.open, args=[server.ticket_address], daemon=True
            ).start()
        server.run()
        if any(question.ledger.is_behind for question in project.questions):
            project.export()
