"""One question of a project: its answers, its decisions, and the coding that follows from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from polytheme.api.model import Result
from polytheme.errors import InputError
from polytheme.findings.earlier import describe_wave
from polytheme.fitting.held_rows import HeldRows
from polytheme.model.codeframe import Codeframe
from polytheme.model.file import model_bytes
from polytheme.output.folder import Folder
from polytheme.privacy.terms import active_terms
from polytheme.project.breakdowns import Breakdowns
from polytheme.project.context import Context
from polytheme.project.decisions import Basis, Decisions, Step, summarise
from polytheme.project.history import History
from polytheme.project.reconciling import reconciled
from polytheme.project.replay import applied, in_batches
from polytheme.project.snapshots import Snapshots, state_keys
from polytheme.project.state import State
from polytheme.project.stored_input import Stored, only_adds_codes, restore_input
from polytheme.reading.inputs import Input
from polytheme.reading.values import Rows, read_rows


class About(NamedTuple):
    """Which column a question is, and how it is written out."""

    name: str
    nth: int  # among the columns with this name
    place: int
    input: str  # the hash of the stored input
    folder: str | None  # inside the project's; None once another question has taken its place
    breakdowns: dict[str, Any]
    to_check: int = 0  # how many answers are checked once check.csv is done


class Ledger:
    """A question's history, with the model and the coding that follow from it.

    Another process may add steps at any time, so what is cached here is checked against the file.
    """

    def __init__(self, history: History, context: Context) -> None:
        self.history, self.context = history, context
        self.snapshots = Snapshots(history, context.encoder)
        self._input: tuple[str, Input, HeldRows] | None = None
        self._result: tuple[object, Result] | None = None
        self._tried: tuple[object, State] | None = None

    @property
    def about(self) -> About:
        """What the last run said of the question."""
        return About(**self.history.get("about"))

    @property
    def folder(self) -> Folder | None:
        """Where its files are written, if anywhere."""
        root, name = self.context.folder, self.about.folder
        return None if root is None or name is None else Folder(root.path / name)

    @property
    def is_behind(self) -> bool:
        """Whether the project has changed since its files were written."""
        return (self.history.get("last export") or {}).get("revision") != self.history.revision

    @property
    def exports(self) -> list[str]:
        """The further formats that were ever asked for, which every export keeps up to date."""
        return self.history.values("format")

    def add_exports(self, formats: Iterable[str]) -> None:
        """Have every export from now on write these formats too."""
        for name in (name for name in formats if name not in self.exports):
            self.history.put("format", name, name)

    def describe(
        self, about: About, stored: Stored | None = None, rows: Rows | None = None
    ) -> None:
        """Record which column the question is, and store its input if that has changed."""
        history = self.history
        with history.file.writing():
            if stored and (history.get("about") or {}).get("input") != about.input:
                is_new = history.revision and not only_adds_codes(self.input, stored.input)
                history.forget("input")
                for number, part in enumerate(stored.parts):
                    history.put("input", number, number, part)
                history.file.tidy()
                if is_new:
                    history.advance()
            history.put("about", "", about._asdict())
        if stored:
            self._hold(about, stored.input, rows)

    @property
    def input(self) -> Input:
        """The table that the question is a column of."""
        return self._loaded()[1]

    @property
    def held(self) -> HeldRows:
        """The question's answers."""
        return self._loaded()[2]

    def _loaded(self) -> tuple[str, Input, HeldRows]:
        if self._input is None or self._input[0] != self.about.input:
            history = self.history
            parts = (history.blob("input", number) for number in history.values("input"))
            self._hold(self.about, restore_input(parts))
        assert self._input is not None
        return self._input

    def _hold(self, about: About, given: Input, rows: Rows | None = None) -> None:
        if self._input is None or self._input[0] != about.input:
            rows = rows or column_rows(given, about.place)
            held = HeldRows(rows, self.context.progress, self.context.in_memory)
            self._input = about.input, given, held

    def chain(self) -> list[Step]:
        """Return the step with the model to begin from, and then the steps to apply to that."""
        steps = self.history.in_force()
        bases = [step for step in steps if step.basis and step.basis.kind != "replace"]
        if not bases:
            raise self.history.damaged()
        return [bases[-1], *(s for s in steps if not s.basis or s.basis.kind == "replace")]

    @property
    def basis(self) -> Basis:
        """What is known of the model that the decisions apply to."""
        basis = self.chain()[0].basis
        assert basis is not None
        return basis

    @property
    def start(self) -> int:
        """The revision of the last start. An id means the same theme only after that."""
        return self.history.in_force()[0].revision

    @property
    def numbering(self) -> str:
        """A token that stays the same for as long as rows' numbers and themes' ids do."""
        return f"{self.about.input} {self.start} {self.basis.last_id}"

    def check_numbering(self, numbering: str) -> None:
        """Refuse a decision from a page whose rows and ids now mean something else."""
        if numbering != self.numbering:
            raise InputError("The answers or their themes were replaced elsewhere. Look again.")

    @property
    def is_edited(self) -> bool:
        """Whether finding the themes again would give up a decision."""
        return self.basis.edited or len(self.chain()) > 1

    @property
    def last_id(self) -> int:
        """The highest id that was ever given, also by a step that has been undone."""
        start, base_id = self.start, self.basis.last_id
        made = (
            s.decisions for s in self.history.steps() if s.revision > start and s.decisions.edits
        )
        return max([self.state().codeframe.last_id, *(d.on_basis(base_id).reserved for d in made)])

    def state(self, chain: Sequence[Step] = ()) -> State:
        """Return the model after all steps. Its counts and quotes may be out of date."""
        chain = chain or self.chain()
        keys, basis = state_keys(chain), chain[0].basis
        assert basis is not None
        key_of = {step.revision: key for step, key in zip(chain, keys, strict=True)}
        done, state = self.snapshots.latest(chain, keys)
        for step, decisions in in_batches(chain[done:], basis.last_id):
            try:
                if step.basis:
                    state, unused = State.of(self.snapshots.basis(step), state.known), list[str]()
                else:
                    state, unused = applied(state, decisions, self.held)
            except InputError as error:
                unused = [f"Step {step.revision} ({'; '.join(step.summary)}) was not used. {error}"]
            for line in unused:
                self.context.notice(line)
            self.snapshots.remember(key_of[step.revision], state)
        return state

    def result(self) -> Result:
        """Return the answers as the model after all steps codes them."""
        chain = self.chain()
        key = state_keys(chain)[-1]
        if self._result is None or self._result[0] != (key, self.about, active_terms()):
            state = self.state(chain)
            self._settle(key, state, self.coded(state.codeframe))
        assert self._result is not None
        return self._result[1]

    def coded(self, codeframe: Codeframe) -> Result:
        """Code the answers with any model."""
        coding = self.held.coding(codeframe.coder).gather(codeframe.clusters)
        return Result(codeframe, self.held.rows, coding)

    def _settle(self, key: str, state: State, result: Result) -> Codeframe:
        """Give the model this coding's quotes and, unless it is an earlier wave's, its counts."""
        about, given = self.about, self.input
        codeframe, table = result.codeframe, given.table
        if self.basis.wave:
            pairs = zip(codeframe.themes, result.themes, strict=True)
            themes = tuple(replace(theme, examples=now.examples) for theme, now in pairs)
            codeframe = replace(codeframe, themes=themes)
        else:
            weight = Breakdowns(weight=about.breakdowns.get("weight")).weights(given)
            wave = describe_wave(result, given.name, weight)
            codeframe = replace(result.refitted().codeframe, wave=wave)
        heading = about.name if len(table.find(about.name)) == 1 else table.wording(about.place)
        codeframe = replace(codeframe, question=codeframe.question or heading)
        self._result = (key, about, active_terms()), replace(result, codeframe=codeframe)
        return self.snapshots.remember(key, State(codeframe, state.known)).codeframe

    def keep_state(self) -> None:
        """Store the model as it is now, so that any later release codes with exactly this one."""
        chain = self.chain()
        self.snapshots.store(state_keys(chain)[-1], self.state(chain))

    def begin(
        self, basis: Basis, summary: str, model: Codeframe | Result, source: str = "run"
    ) -> None:
        """Add a step that brings in a model. A result of it saves coding the answers again."""
        with self.history.file.writing():
            if basis.kind == "start" and self.is_untouched:
                self.history.forget_steps()
                for kind in ("basis", "state"):
                    self.history.forget(kind)
            step = self.history.add(source, [summary], basis=basis)
            if isinstance(model, Result):
                key = state_keys([step])[0]
                model = self._settle(key, State.of(model.codeframe, {}), model)
            self.history.put("basis", step.revision, None, model_bytes(model))
            self.history.file.tidy()

    @property
    def is_untouched(self) -> bool:
        """Whether the history holds no decision at all, not even one that was undone."""
        bases = (step.basis for step in self.history.steps())
        return all(basis and not basis.edited and basis.kind != "replace" for basis in bases)

    def attempt(self, decisions: Decisions) -> tuple[Decisions, State, list[str]]:
        """Return decisions ready to store, the state after them, and what they could not do."""
        chain = self.chain()
        decisions, unused = reconciled(decisions, self.state(chain))
        added = (edit.id or 0 for edit in decisions.edits if edit.action == "add")
        last_id = max([self.last_id, *added])
        decisions = replace(decisions, base_id=self.basis.last_id, last_id=last_id)
        tried = state_keys(chain)[-1], self.about.input, decisions
        # `applied` reconciles them again, as it will whenever the stored step is replayed.
        if self._tried is None or self._tried[0] != tried:
            self._tried = tried, applied(self.state(chain), decisions, self.held)[0]
        return decisions, self._tried[1], unused

    def decide(
        self, decisions: Decisions, source: str, also: Callable[[], object] = lambda: None
    ) -> Step | None:
        """Add what can be applied of some decisions to the history. `also` writes along with it."""
        chain = self.chain()
        names = self.state(chain).names
        decisions, state, unused = self.attempt(decisions)
        for line in unused:
            self.context.notice(line)
        if not decisions:
            also()
            return None
        actions = {edit.action for edit in decisions.edits}
        with self.history.file.writing():
            step = self.history.add(source, summarise(decisions, names), decisions)
            also()
            # If the page has added a check meanwhile, no chain has this key, and it is replayed.
            key = state_keys([*chain, step])[-1]
            if actions & {"split", "add"}:
                # Later decisions name a split's parts, which other answers could make differently.
                self.snapshots.store(key, state, for_good="split" in actions)
        self.snapshots.remember(key, state)
        return step

    def add_checks(self, decisions: Decisions, source: str, numbering: str) -> Step:
        """Add checks at once, from any thread. They are learnt when a result is next asked for."""
        with self.history.file.writing():
            self.check_numbering(numbering)
            made = replace(decisions, base_id=self.basis.last_id)
            return self.history.add(source, summarise(made, {}), made)


def column_rows(given: Input, place: int) -> Rows:
    """Return a column of an input as rows of text."""
    return read_rows(given.table.texts(place))
