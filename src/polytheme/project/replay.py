"""Work out the model that follows from some decisions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from polytheme.editing.correct import set_sentiments, teach
from polytheme.editing.revise import revise
from polytheme.fitting.held_rows import HeldRows
from polytheme.model.taught import EXAMPLE
from polytheme.plurals import plural
from polytheme.project.decisions import Decisions, Step
from polytheme.project.reconciling import reconciled
from polytheme.project.state import State
from polytheme.reading.codebook import Entry
from polytheme.teaching.record import with_checks
from polytheme.teaching.relearn import relearn


def applied(state: State, decisions: Decisions, held: HeldRows) -> tuple[State, list[str]]:
    """Return the state after some decisions, and a line on each that could not be used."""
    decisions, unused = reconciled(decisions, state)
    if decisions.edits:
        state = _revised(state, decisions, held)
    if decisions.withdraws_llm:
        coder = state.codeframe.coder.without_llm(state.codeframe.coder.by_llm)
        codeframe = relearn(with_checks(replace(state.codeframe, coder=coder), [], EXAMPLE))
        state = State(codeframe, state.known)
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


def _revised(state: State, decisions: Decisions, held: HeldRows) -> State:
    """Apply edits as a whole codebook, in which all other rows are as they were."""
    codeframe, names = state.codeframe, state.names
    codeframe = replace(codeframe, last_id=max(codeframe.last_id, decisions.last_id))
    edited = [edit._replace(name=edit.name or names[edit.id or 0]) for edit in decisions.edits]
    ids = {edit.id for edit in edited}
    others = [Entry(theme.name, id=theme.id) for theme in codeframe.themes if theme.id not in ids]
    state = State.of(revise(codeframe, [*others, *edited], held, codeframe.seed or 0), state.known)
    # A new theme with the name of one that is there has become that one.
    same = {e.id: state.codeframe.named(e.name) for e in edited if e.id not in state.known}
    aliases = {id: state.known[its] for id, its in same.items() if id and its}
    return State(state.codeframe, {**state.known, **aliases})


def in_batches(steps: Sequence[Step], base_id: int) -> Iterator[tuple[Step, Decisions]]:
    """Yield decisions to apply at once, with their last step. A run of checks is learnt as one."""

    def batch_of(step: Step) -> int:
        made = step.decisions
        return step.revision if step.basis or made.edits or made.llm or made.withdraws_llm else 0

    for _, group in groupby(steps, batch_of):
        batch = [*group]
        made = [step.decisions.on_basis(base_id) for step in batch]
        checks = [check for decisions in made for check in decisions.checks]
        mentions = [mention for decisions in made for mention in decisions.mentions]
        yield batch[-1], replace(made[-1], checks=checks, mentions=mentions)
