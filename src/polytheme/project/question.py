"""A question of a project, as a program or the review page edits it."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from polytheme.api.model import Model, Result
from polytheme.choices import MOST_THEMES
from polytheme.editing.correct import Check, full_checks, read_mentions
from polytheme.editing.regroup import check_free
from polytheme.errors import InputError, check_count
from polytheme.llm.language_model import LlmChoice, open_llm
from polytheme.model.codeframe import Codeframe, ThemeKey, ThemeKeys, check_name
from polytheme.model.taught import BLIND, EXAMPLE
from polytheme.project.assisting import assist, withdraw
from polytheme.project.decisions import Decisions, Step
from polytheme.project.ledger import Ledger
from polytheme.project.taking import is_export, take_folder
from polytheme.project.taking_codebooks import take_codebook
from polytheme.project.taking_tables import take_table
from polytheme.reading.codebook import Entry, read_codebook
from polytheme.reading.values import read_rows

_Path = str | os.PathLike[str]


class Question:
    """A column of answers with its decisions. Each edit is on disk when its call returns.

    A theme's name can stand wherever its id can.
    """

    def __init__(self, ledger: Ledger, source: str = "Python") -> None:
        self.ledger, self._source = ledger, source

    @property
    def name(self) -> str:
        """The column's heading."""
        return self.ledger.about.name

    @property
    def folder(self) -> Path | None:
        """Where its files are written."""
        folder = self.ledger.folder
        return folder.path if folder else None

    @property
    def result(self) -> Result:
        """Its answers, as all decisions so far code them."""
        with self.ledger.context.working():
            return self.ledger.result()

    @property
    def model(self) -> Model:
        """The model that follows from all decisions so far."""
        return self.result.model

    @property
    def history(self) -> list[Step]:
        """All steps, oldest first, with those that were undone."""
        return self.ledger.history.steps()

    def undo(self, revision: int | None = None) -> Step:
        """Take back the latest step and return it. With a `revision`, it must be that step."""
        with self.ledger.context.working():
            return self.ledger.history.undo(revision)

    def redo(self, revision: int | None = None) -> Step:
        """Bring back the step that was undone last, and return it."""
        with self.ledger.context.working():
            return self.ledger.history.redo(revision)

    def rename(self, id: ThemeKey, name: str) -> Step:
        """Give a theme another name."""
        return self._edit(lambda c: [Entry(check_free(c, name, id), id=c.id_of(id))])

    def drop(self, ids: ThemeKeys) -> Step:
        """Remove one theme or several."""
        return self._edit(lambda c: [Entry("", id=id, action="drop") for id in _ids(c, ids)])

    def merge(self, ids: ThemeKeys, name: str | None = None) -> Step:
        """Join themes under the first one's id, and its name unless you give another."""

        def edits(codeframe: Codeframe) -> Iterable[Entry]:
            first, *others = _ids(codeframe, ids, least=2)
            if name not in (None, codeframe.themes[codeframe.place(first)].name):
                yield Entry(check_free(codeframe, name, [first, *others]), id=first)
            yield from (Entry("", id=id, action="merge", number=first) for id in others)

        return self._edit(edits)

    def group(self, ids: ThemeKeys, name: str | None) -> Step:
        """Put themes under a net, or with None under none."""
        parent = "" if name is None else check_name(name)
        return self._edit(lambda c: [Entry("", id=id, parent=parent) for id in _ids(c, ids)])

    def split(self, id: ThemeKey, n_themes: int | str = 2) -> Step:
        """Replace a theme with a number of parts or, given "tone", with one for each tone."""
        return self._edit(partial(_split, id, n_themes))

    def preview_split(self, id: ThemeKey, n_themes: int | str = 2) -> Result:
        """Return the result that `split` would give, and change nothing."""
        with self.ledger.context.working():
            edits = _split(id, n_themes, self.ledger.state().codeframe)
            return self.ledger.coded(self.ledger.attempt(Decisions(edits))[1].codeframe)

    def add(self, name: str, answers: Iterable[str] = (), **cells: Any) -> Step:
        """Add a theme, and give it to some `answers`. `cells` are a codebook's, as in `define`."""

        def decisions(codeframe: Codeframe) -> Decisions:
            entry, id = _entry(check_free(codeframe, name, ()), cells), self.ledger.last_id + 1
            check_count("The number of themes", len(codeframe.themes) + 1, 1, MOST_THEMES)
            lessons = [Check(text, [id], [], EXAMPLE) for text in read_rows(answers).distinct]
            return Decisions([entry._replace(id=id, action="add")], lessons)

        return self._decide(decisions)

    def define(self, id: ThemeKey, **cells: Any) -> Step:
        """Set some of a theme's cells in the codebook, such as `description=` or `never=[...]`."""
        return self._edit(lambda c: [_entry("theme", cells)._replace(name="", id=c.id_of(id))])

    def check(self, themes: Mapping[str, ThemeKeys], blind: bool = False) -> Step:
        """Give answers exactly these themes. They are `blind` if you did not see the model's."""

        def decisions(codeframe: Codeframe) -> Decisions:
            checks = full_checks(codeframe, themes)
            return Decisions(checks=[c._replace(origin=BLIND) if blind else c for c in checks])

        return self._decide(decisions)

    def correct_sentiment(self, corrections: Mapping[str, Mapping[ThemeKey, str]]) -> Step:
        """Set how answers speak of their themes, as in `{text: {"Food": "negative"}}`."""
        return self._decide(lambda c: Decisions(mentions=read_mentions(c, corrections)))

    def ask_llm(
        self, llm: LlmChoice, llm_model: str | None = None, llm_sample: int | None = None
    ) -> Step | None:
        """Have a language model code a sample, and write the codeframe if no one has edited it."""
        helper = open_llm(llm, llm_model, llm_sample, self.ledger.context.notice)
        with self.ledger.context.working():
            return assist(self.ledger, helper) if helper else None

    def undo_llm(self) -> Step:
        """Take back a language model's work. Its codeframe stays if later steps rest on that."""
        with self.ledger.context.working():
            return withdraw(self.ledger, self._source)

    def take_edits(self, codebook: _Path | None = None, corrections: _Path | None = None) -> None:
        """Take what was changed in its exported files, and then any other codebook or table."""
        with self.ledger.context.working():
            take_folder(self.ledger)
            for take, path in ((take_codebook, codebook), (take_table, corrections)):
                if path is not None and not is_export(self.ledger, Path(path)):
                    take(self.ledger, Path(path), outside=True)

    def _edit(self, edits: Callable[[Codeframe], Iterable[Entry]]) -> Step:
        return self._decide(lambda codeframe: Decisions([*edits(codeframe)]))

    def _decide(self, decisions: Callable[[Codeframe], Decisions]) -> Step:
        with self.ledger.context.working():
            step = self.ledger.decide(decisions(self.ledger.state().codeframe), self._source)
        if step is None:
            raise InputError("That changes nothing. Name at least one theme or answer.")
        return step

    def __repr__(self) -> str:
        return f"<Question {self.name!r} at revision {self.ledger.history.revision}>"


def _ids(codeframe: Codeframe, themes: ThemeKeys, least: int = 0) -> list[int]:
    if len(places := codeframe.places(themes)) < least:
        raise InputError("merge needs the ids of two or more themes.")
    return [codeframe.ids[place] for place in places]


def _split(id: ThemeKey, parts: int | str, codeframe: Codeframe) -> list[Entry]:
    if parts != "tone":
        check_count("The number of parts", parts, 2, MOST_THEMES)
    return [Entry("", id=codeframe.id_of(id), action="split", number=parts)]


def _entry(name: str, cells: Mapping[str, Any]) -> Entry:
    if unfit := {"id", "action"} & cells.keys():
        raise InputError(f"{unfit.pop()} is not a cell that you can set here.")
    return read_codebook({name: cells})[0]
