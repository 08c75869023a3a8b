"""Work out the model that follows from some decisions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from polytheme.editing.correct import set_sentiments, teach
from polytheme.editing.revise import revise
from polytheme.fitting.held_rows import HeldRows
from polytheme.model.codeframe import Codeframe
from polytheme.model.steps import with_parts
from polytheme.plurals import plural
from polytheme.project.decisions import Decisions, Step
from polytheme.reading.codebook import Entry


class Known(NamedTuple):
    """A theme as it last was."""

    name: str
    columns: Sequence[int]


class State(NamedTuple):
    """A model, and every theme that it has had. A decision can be on one that has since gone."""

    codeframe: Codeframe
    known: Mapping[int, Known]

    @classmethod
    def of(cls, codeframe: Codeframe, earlier: Mapping[int, Known]) -> "State":
        """Return the state of a model that had some themes earlier."""
        pairs = zip(codeframe.themes, codeframe.clusters, strict=True)
        return cls(codeframe, {**earlier, **{t.id: Known(t.name, columns) for t, columns in pairs}})

    @property
    def names(self) -> dict[int, str]:
        """Each theme's last name, by its id."""
        return {id: theme.name for id, theme in self.known.items()}

    def heirs(self, id: int | None) -> list[int]:
        """Return the themes that stand for one today: itself, its merger or its parts, or none."""
        columns = self.known[id].columns if id is not None and id in self.known else ()
        found = with_parts(self.codeframe.coder.steps, columns)
        return [id for id, its in self.codeframe.columns.items() if not found.isdisjoint(its)]


def applied(state: State, decisions: Decisions, held: HeldRows) -> tuple[State, list[str]]:
    """Return the state after some decisions, and a line on each that could not be used."""
    unused: list[str] = []
    if decisions.edits:
        codeframe = state.codeframe
        codeframe = replace(codeframe, last_id=max(codeframe.last_id, decisions.last_id))
        edited = [*_usable(decisions.edits, state, unused)]
        ids = {entry.id for entry in edited}
        untouched = [
            Entry(theme.name, id=theme.id) for theme in codeframe.themes if theme.id not in ids
        ]
        state = State.of(
            revise(codeframe, [*untouched, *edited], held, codeframe.seed or 0), state.known
        )
        # A new theme with the name of one that is there has become that one.
        same = {e.id: state.codeframe.named(e.name) for e in edited if e.id not in state.known}
        aliases = {id: state.known[its] for id, its in same.items() if id and its}
        state = State(state.codeframe, {**state.known, **aliases})
    columns = {id: theme.columns for id, theme in state.known.items()}
    codeframe = teach(state.codeframe, decisions.checks, columns, held.rows.distinct)
    if decisions.mentions:
        codeframe = set_sentiments(codeframe, decisions.mentions, columns)
    if lost := sum(not columns.keys() >= {*check.given} for check in decisions.checks):
        unused.append(
            f"A theme that was given to {plural(lost, 'checked answer')} no longer exists."
        )
    codeframe = codeframe.with_llm(decisions.llm) if decisions.llm else codeframe
    return State(codeframe, state.known), unused


def _usable(edits: Sequence[Entry], state: State, unused: list[str]) -> Iterator[Entry]:
    """Yield edits as whole rows of a codebook, and note those whose theme has gone."""
    present, names = {*state.codeframe.ids}, state.names
    added = {edit.id for edit in edits if edit.action == "add"}
    for edit in edits:
        name = names.get(edit.id or 0, edit.name or f"theme {edit.id}")
        heirs, target = state.heirs(edit.id), int(edit.number or 0) if edit.action == "merge" else 0
        targets = [target] if target in added else state.heirs(target)
        if edit.action == "add":
            yield edit._replace(action="keep")
        elif target and len(targets) != 1:
            unused.append(f"{name!r} was not merged, since the theme to merge it into has gone.")
        elif (target and heirs == targets) or (edit.action == "drop" and not heirs):
            continue  # it has been done already
        elif edit.id is None or edit.id in present:
            yield edit._replace(
                name=edit.name or name, number=targets[0] if target else edit.number
            )
        else:
            unused.append(
                f"An edit to {name!r} was not used: that theme was dropped, merged or split."
            )


def in_batches(steps: Sequence[Step], base_id: int) -> Iterator[tuple[Step, Decisions]]:
    """Yield decisions to apply at once, with their last step. A run of checks is learnt as one."""
    for _, group in groupby(
        steps, lambda s: bool(s.basis or s.decisions.edits or s.decisions.llm) and s.revision
    ):
        batch = [*group]
        made = [step.decisions.on_basis(base_id) for step in batch]
        checks = [check for decisions in made for check in decisions.checks]
        mentions = [mention for decisions in made for mention in decisions.mentions]
        yield batch[-1], replace(made[-1], checks=checks, mentions=mentions)
