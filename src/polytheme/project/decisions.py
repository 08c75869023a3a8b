"""What a step of a project's history holds, as it is stored and as it is told to the user."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from polytheme.editing.correct import Check, Mention
from polytheme.model.codeframe import LlmWork
from polytheme.model.taught import BLIND, EXAMPLE
from polytheme.plurals import plural
from polytheme.reading.codebook import LISTS, Entry


class Basis(NamedTuple):
    """A model that a step brings in whole.

    After a "start", no earlier decision applies. An "update" is a newer model of the wave before,
    to which all decisions apply again. A "replace" is the project's own model, edited elsewhere.
    """

    kind: Literal["start", "update", "replace"]
    last_id: int
    settings: dict[str, Any] | None = None  # the options that gave it, where they are known
    encoder: str | None = None
    source: str | None = None  # the hash of the codebook or the earlier wave's model
    wave: bool = False  # whether it keeps the counts of an earlier wave
    edited: bool = False  # whether it holds decisions that are not in the history
    retired: Sequence[Any] = ()  # (id, name, columns) of themes that earlier models of it had
    release: str = ""  # of Polytheme; another release fits an unedited question again


@dataclass(frozen=True)
class Decisions:
    """Decisions that are made, and undone, together. Their themes are known by id.

    An edit is a codebook's row that holds only what changes, and a new theme's action is "add".
    A drop's number is how many clusters its theme had, which tells whether it has grown since.
    """

    edits: Sequence[Entry] = ()
    checks: Sequence[Check] = ()
    mentions: Sequence[Mention] = ()
    base_id: int = 0  # the last id of the basis that they were made on
    last_id: int = 0  # the parts of a split are numbered from here
    llm: LlmWork | None = None  # if they are a language model's
    lists: Sequence[Mapping[str, Sequence[str]]] = ()  # each edit's `LISTS` as they were before
    withdraws_llm: bool = False  # whether a language model's labels so far are taken back

    def __bool__(self) -> bool:
        return bool(self.edits or self.checks or self.mentions or self.withdraws_llm)

    @property
    def reserved(self) -> int:
        """The highest id that these or any earlier decisions can have given."""
        parts = (edit.number for edit in self.edits if edit.action == "split")
        return self.last_id + sum(3 if n == "tone" else int(n or 2) for n in parts)

    def on_basis(self, base_id: int) -> Decisions:
        """Return them with the ids that their themes have on a basis with this last id."""
        if base_id == self.base_id:
            return self
        new = renumbering(self.base_id, base_id)
        edits = (
            edit._replace(
                id=edit.id and new(edit.id),
                number=new(int(edit.number or 0)) if edit.action == "merge" else edit.number,
            )
            for edit in self.edits
        )
        checks = (
            check._replace(given=[*map(new, check.given)], denied=[*map(new, check.denied)])
            for check in self.checks
        )
        mentions = [mention._replace(id=new(mention.id)) for mention in self.mentions]
        moved = replace(self, base_id=base_id, last_id=self.last_id - self.base_id + base_id)
        return replace(moved, edits=[*edits], checks=[*checks], mentions=mentions)


def renumbering(before: int, now: int) -> Callable[[int], int]:
    """Return a map of ids, given a basis's last id before and now.

    If the wave before has gained themes, those that this wave added move up to make room.
    """
    return lambda id: id if id <= before else id - before + now


@dataclass(frozen=True)
class Step:
    """One entry of a question's history."""

    revision: int
    time: str  # in ISO form
    source: str  # a file's name, "review page", "Python", "language model", "masking" or "run"
    summary: Sequence[str]
    undone: bool = False
    decisions: Decisions = field(default=Decisions(), repr=False)
    basis: Basis | None = field(default=None, repr=False)

    def stored(self) -> dict[str, Any]:
        """Return the step as JSON values."""
        made, basis = self.decisions, self.basis and self.basis._asdict()
        decisions = vars(made) | {"edits": [edit._asdict() for edit in made.edits]}
        head = {"time": self.time, "source": self.source, "summary": self.summary}
        return head | {"decisions": decisions, "basis": basis}

    @classmethod
    def of(cls, revision: int, stored: Mapping[str, Any]) -> Step:
        """Read a step from what `stored` returned."""
        made = Decisions(**stored["decisions"])
        decisions = replace(
            made,
            edits=[*map(_entry, stored["decisions"]["edits"])],
            checks=[*map(Check._make, made.checks)],
            mentions=[*map(Mention._make, made.mentions)],
            llm=made.llm and LlmWork(*made.llm),
        )
        head = stored["time"], stored["source"], tuple(stored["summary"])
        return cls(revision, *head, False, decisions, stored["basis"] and Basis(**stored["basis"]))


def _entry(stored: Mapping[str, Any]) -> Entry:
    lists = {role: tuple(stored[role]) for role in LISTS if stored[role] is not None}
    return Entry(**{**stored, **lists})


def summarise(decisions: Decisions, names: Mapping[int, str]) -> list[str]:
    """Say what decisions do, given the names that the themes had before."""
    if decisions.withdraws_llm:
        return ["Took back the language model's labels. Its codeframe stays for your later steps"]
    if decisions.llm:
        themes = plural(sum(edit.action in ("keep", "add") for edit in decisions.edits), "theme")
        done = [f"wrote a codeframe of {themes}"] * bool(decisions.edits)
        done += [f"coded {plural(len(decisions.checks), 'answer')}"] * bool(decisions.checks)
        return [f"{decisions.llm.title} {' and '.join(done)}"]
    names = {edit.id or 0: edit.name for edit in decisions.edits} | {**names}
    lines = [line for edit in decisions.edits for line in _edit_lines(edit, names)]
    checks = [check for check in decisions.checks if check.origin != EXAMPLE]
    texts = {item.text for item in checks} | {mention.text for mention in decisions.mentions}
    if texts:
        blind = " blind" * any(check.origin == BLIND for check in checks)
        quote = f": {_quoted(next(iter(texts)))}" * (len(texts) == 1)
        lines.append(f"{plural(len(texts), 'answer')} corrected or confirmed{blind}{quote}")
    if marked := len(decisions.checks) - len(checks):
        lines.append(f"{plural(marked, 'answer')} marked for a new theme")
    return lines


def _edit_lines(edit: Entry, names: Mapping[int, str]) -> Iterator[str]:
    name = _quoted(names.get(edit.id or -1, edit.name))
    if edit.action == "merge":
        yield f"Merged {name} into {_quoted(names.get(int(edit.number or 0), ''))}"
    elif edit.action in ("add", "drop"):
        yield f"Added {name}" if edit.action == "add" else f"Dropped {name}"
        return
    elif edit.name:
        yield f"Renamed {name} to {_quoted(edit.name)}"
        name = _quoted(edit.name)
    if edit.parent is not None:
        yield f"Put {name} under {_quoted(edit.parent) if edit.parent else 'no net'}"
    cells = (role for role in (*LISTS, "description", "tone") if getattr(edit, role) is not None)
    words = {"counter_examples": "counter-examples", "always": "words", "never": "words"}
    if changed := dict.fromkeys(words.get(role, role) for role in cells):
        yield f"Changed the {' and '.join(changed)} of {name}"
    if edit.action == "split":
        yield f"Split {name} " + ("by tone" if edit.number == "tone" else f"in {edit.number or 2}")


def _quoted(text: str) -> str:
    plain = " ".join(text.split())
    return f'"{plain[:60]}{"..." * (len(plain) > 60)}"'
